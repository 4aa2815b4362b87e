#include "options/options.h"

#include <climits>

#include "data/launch_parse.h"
#include "export/image_size.h"
#include "export/saved_file.h"
#include "files/text_file.h"
#include "options/file_options.h"
#include "support/parse.h"
#include "support/text.h"
#include "timing_model/profile.h"

namespace launchscope {
namespace {

ViewExport parseExport(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
        throw InputError(formatText("\"{}\" is not VIEW=FILE, such as index=map.png.", text));
    checkWritable(text.substr(equals + 1));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

Option makeDeviceOption(std::optional<int>& device) {
    const auto parseDevice = [](const std::string& text) {
        return static_cast<int>(std::min<uint64_t>(parseCount(text), INT_MAX));
    };
    return makeValueOption("--device", "I", "The GPU's index; the first supported GPU by default", device,
                           parseDevice);
}

Option makeProfileOption(Request& request) {
    return {"--profile", "FILE", "Without a GPU, model times with this output of `launchscope profile`",
            [&request](const std::string& path) {
                request.profile = readTextFile(path, 1 << 20);
                request.profilePath = path;
                model::parseProfile(request.profile);
            }};
}

Option makeSizeOption(Dim3& size) {
    return makeValueOption("--size", "SIZE",
                           "The size of exported images; slide by default. " + ui::formatImageSizeHelp(),
                           size, ui::parseImageSize);
}

Option makeOutputFileOption(std::string name, std::string help, std::string& path) {
    return makeValueOption(std::move(name), "FILE", std::move(help), path, [](const std::string& text) {
        checkWritable(text);
        return text;
    });
}

void addRequestOptions(Command& command, Request& request) {
    command.options.insert(
        command.options.end(),
        {
            makeRequired({"workload", "NAME|FILE.cu",
                          "A workload that `launchscope list` shows, or a source file",
                          [&](const std::string& text) { setKernelFromArgument(request, text); }}),
            makeValueOption("--n", "N", "Elements, or WxH: 1000, 1,000, 1e6, 2^22, 4M, 4Mi, 76x62", request.n,
                            parseDim3),
            makeValueOption("--block", "SIZE", "Threads per block: 256, 16x16, 8x8x4", request.block,
                            parseDim3),
            makeValueOption("--grid", "SIZE", "Blocks in each launch: 5, 5x4, or auto to cover the segment",
                            request.grid, parseGrid),
            makeValueOption("--streams", "S", "Streams, which take the segments in round-robin order",
                            request.streams, parseCount),
            makeValueOption("--segment", "E", "Elements per segment; N / S by default", request.segment,
                            parseCount),
            makeValueOption("--work", "W", "Extra multiply-adds per element", request.work, parseCount),
            makeEnumOption<HostMemory>("--memory", "The kind of host memory", request.memory),
            makeEnumOption<IssueOrder>(
                "--order", "Issue work depth first (by segment) or breadth first (by stage)", request.order),
            makeEnumOption<BackendChoice>("--backend", "Where the kernel runs", request.backend),
            makeDeviceOption(request.device),
            makeProfileOption(request),
            makeFlagOption("--no-timing", "Trace only", request.timing, false),
        });
    addFileOptions(command, request);
}

void addOutputOptions(Command& command, OutputOptions& output) {
    const auto parseElements = [](const std::string& text) {
        return text == "all" ? ~uint64_t{0} : parseCount(text);
    };
    command.options.insert(
        command.options.end(),
        {
            makeFlagOption("--json", "Report as JSON", output.json),
            {"--index", "I", "Report which thread wrote element I of the output; repeatable",
             [&](const std::string& text) {
                 output.indices.push_back(parseCount(text));
                 output.views.viewSettings.selectedIndex = output.indices.front();
             }},
            makeValueOption("--elements", "COUNT|all", "How many elements the report lists", output.elements,
                            parseElements),
            {"--export", "VIEW=FILE", "Save a view, or all, as .png, .svg or .pdf; repeatable",
             [&](const std::string& text) { output.exports.push_back(parseExport(text)); }},
            makeSizeOption(output.size),
        });
    addViewOptions(command, output.views);
}

}  // namespace launchscope
