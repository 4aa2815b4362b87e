#include "options/file_options.h"

#include "files/data_file.h"
#include "files/header_reader.h"
#include "files/kernel_loader.h"
#include "support/parse.h"
#include "support/text.h"

namespace launchscope {
namespace {

std::pair<std::string, std::string> splitNameAndValue(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
        throw InputError(formatText("\"{}\" is not NAME=VALUE.", text));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

void readArgument(KernelFile& file, const std::string& text) {
    const auto [name, value] = splitNameAndValue(text);
    file.arguments[name].value = value;
}

void readFill(KernelFile& file, const std::string& text) {
    const auto [name, value] = splitNameAndValue(text);
    BufferFill& fill = file.arguments[name].fill.emplace();
    char* end = nullptr;
    const double constant = std::strtod(value.c_str(), &end);
    if (value == "ramp") {
        fill.kind = FillKind::Ramp;
    } else if (*end == '\0') {
        fill = {FillKind::Constant, constant};
    } else if (value != "random") {
        fill = {.kind = FillKind::File, .numbers = loadDataFile(value)};
    }
}

}  // namespace

std::string parseIncludeDirectory(const std::string& text) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(text, ignored))
        throw InputError(formatText("{} is not a directory.", text));
    return std::filesystem::canonical(text).string();
}

void setKernelFromArgument(Request& request, const std::string& name) {
    if (isSourceFile(name)) {
        request.file = loadKernelFile(name);
    } else {
        request.workload = name;
    }
}

void addFileOptions(Command& command, Request& request) {
    using Text = const std::string&;
    const auto add = [&](Text name, Text valueName, Text help, void (*read)(KernelFile&, Text)) {
        command.options.push_back({name, valueName, help, [&request, read](Text text) {
                                       if (!request.file)
                                           throw InputError("This option applies only to a .cu file.");
                                       read(*request.file, text);
                                   }});
    };
    add("--kernel", "NAME", "Which of the file's kernels runs",
        [](KernelFile& file, Text text) { file.kernel = text; });
    add("--arg", "NAME=VALUE", "A scalar's value, or a pointer's element count or WxH; repeatable",
        readArgument);
    add("--fill", "NAME=FILL", "A buffer's contents: random, ramp, a number or a file; repeatable", readFill);
    add("--shared", "BYTES", "Dynamic shared memory per block",
        [](KernelFile& file, Text text) { file.sharedBytes = parseCount(text); });
    add("-D", "NAME=VALUE", "Define a macro; repeatable", [](KernelFile& file, Text text) {
        file.defines.push_back(text);
        readHeaders(file);
    });
    add("-I", "DIR", "Search this directory for headers, and allow reading it; repeatable",
        [](KernelFile& file, Text text) {
            file.origin.includeDirectories.push_back(parseIncludeDirectory(text));
            readHeaders(file);
        });
    command.options.push_back({"--input", "FILE",
                               "Data or an image for the next input buffer, which sets N; repeatable",
                               [&request](Text text) { request.inputs.push_back(loadDataFile(text)); }});
    command.options.push_back(
        makeValueOption("--expect", "FILE", "The expected output", request.expected, loadDataFile));
}

}  // namespace launchscope
