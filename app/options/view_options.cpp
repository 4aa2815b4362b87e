#include "options/view_options.h"

#include <climits>
#include <sstream>

#include "metrics/occupancy.h"
#include "options/options.h"
#include "support/parse.h"
#include "support/text.h"

namespace launchscope {
namespace {

bool parseGrouping(const std::string& text) {
    if (text != "stream" && text != "engine")
        throw InputError(formatText("\"{}\" is neither stream nor engine.", text));
    return text == "engine";
}

bool parseProgramAxis(const std::string& text) {
    if (text != "order" && text != "time")
        throw InputError(formatText("\"{}\" is neither order nor time.", text));
    return text == "time";
}

std::optional<double> parsePercent(const std::string& text) {
    const uint64_t percent = parseCount(text);
    if (percent > 100) throw InputError(formatText("{} is not a percentage from 0 to 100.", text));
    return percent == 100 ? std::nullopt : std::optional(double(percent) / 100);
}

uint64_t parseOrdinal(const std::string& text) {
    const uint64_t number = parseCount(text);
    if (number == 0 || number > INT_MAX)
        throw InputError(formatText("{} is not in the range 1 to {}.", text, INT_MAX));
    return number;
}

}  // namespace

void addViewOptions(Command& command, ViewOptions& views) {
    ViewSettings& viewSettings = views.viewSettings;
    command.options.insert(
        command.options.end(),
        {
            makeValueOption("--baseline", "OPTIONS",
                            "Compare with this launch changed by OPTIONS: --baseline=\"--block 64\"",
                            views.baseline, std::identity()),
            makeValueOption("--cc", "X.Y", "Compute capability for the occupancy; the device's by default",
                            viewSettings.architecture, parseArchitecture),
            makeValueOption("--colour", "MODE",
                            "The index map's colours: block, thread, warp, stream, sm and so on",
                            viewSettings.colourMode, parseColourMode),
            makeFlagOption("--log", "Give the timing chart a logarithmic axis", viewSettings.logTime),
            makeValueOption("--group", "stream|engine", "The rows of the stream timeline",
                            viewSettings.byEngine, parseGrouping),
            makeValueOption("--axis", "order|time", "The horizontal axis of the program view",
                            viewSettings.isProgramByTime, parseProgramAxis),
            makeValueOption("--play-to", "PERCENT",
                            "Draw the blocks at this percentage of the kernel's duration",
                            viewSettings.playHead, parsePercent),
            makeValueOption("--thread", "T", "Select this thread of the launch, and so its warp and block",
                            viewSettings.thread, parseCount),
            makeValueOption(
                "--line", "L", "The source line of the warp view; the most expensive line by default",
                viewSettings.warp.line, [](const std::string& text) { return int(parseOrdinal(text)); }),
            makeValueOption("--instruction", "K", "The memory request or branch on that line, counted from 1",
                            viewSettings.warp.request,
                            [](const std::string& text) { return parseOrdinal(text) - 1; }),
            makeValueOption("--step", "S", "Draw the steps view after this many steps; all by default",
                            viewSettings.warp.step, parseCount),
            makeValueOption("--barrier", "B", "Draw the steps view at this barrier, counted from 1",
                            viewSettings.barrier, parseOrdinal),
            makeValueOption("--buffer", "NAME", "The buffer that is drawn; the output by default",
                            viewSettings.buffer, std::identity()),
            makeValueOption("--select", "WHAT", "Select a[5], \"block 5\", \"operation 5\" or finding",
                            viewSettings.selection, parseSelection),
            {"--zoom", "VIEW=ZOOM", "Zoom a view, as \"Copy as command\" writes it; repeatable",
             [&viewSettings](const std::string& text) { viewSettings.zooms.push_back(parseZoom(text)); }},
            makeFlagOption("--dark", "Draw images in the dark theme", viewSettings.dark),
        });
}

void readOptions(const Command& command, const std::string& text) {
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (!word.starts_with('-')) {
            command.options.front().read(word);
            continue;
        }
        const size_t equals = word.find('=');
        const auto option = std::ranges::find(command.options, word.substr(0, equals), &Option::name);
        if (option == command.options.end())
            throw InputError(formatText("\"{}\" is not a launch option.", word));
        std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
        if (!option->valueName.empty() && value.empty() && !(words >> value))
            throw InputError(word + " needs a value.");
        option->read(value);
    }
}

Request applyBaselineOptions(Request request, const std::string& text) try {
    Command command;
    addRequestOptions(command, request);
    readOptions(command, text);
    return request;
} catch (const InputError& error) {
    throw InputError(std::string("--baseline: ") + error.what());
}

}  // namespace launchscope
