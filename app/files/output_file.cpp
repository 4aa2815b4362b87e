#include <algorithm>
#include <array>

#include "files/data_file.h"
#include "files/text_file.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

constexpr auto kNumberExtensions = std::to_array<std::string_view>({".raw", ".dat", ".csv", ".tsv", ".txt"});

template <class T>
void writeRows(std::span<const T> values, uint64_t columns, std::string_view separator, const Sink& sink) {
    std::string text;
    for (size_t i = 0; i < values.size(); ++i) {
        appendValue(text, values[i]);
        text += (i + 1) % columns == 0 ? "\n" : separator;
        if (text.size() < 1 << 16 && i + 1 != values.size()) continue;
        sink(text);
        text.clear();
    }
}

bool isOutputFormat(const std::filesystem::path& path) {
    return isImageFile(path) || std::ranges::count(kNumberExtensions, getLowerCaseExtension(path)) != 0;
}

}  // namespace

bool isDataFile(const std::filesystem::path& path) {
    return isOutputFormat(path) || getLowerCaseExtension(path) == ".text";
}

void checkOutputName(const std::filesystem::path& path) {
    if (isOutputFormat(path)) return;
    throw InputError(formatText("\"{}\" must end in {}, .png, .ppm or .pgm.", path.string(),
                                joinValues(kNumberExtensions, ", ")));
}

void writeOutput(const LaunchResult& result, const std::filesystem::path& name, const Sink& sink) {
    checkOutputName(name);
    if (!result.trace || result.trace->buffers.empty()) throw InputError("This run has no output to save.");
    if (isImageFile(name)) return writeOutputImage(result, name, sink);
    const TracedBuffer& output = result.trace->buffers[result.trace->output];
    const std::string extension = getLowerCaseExtension(name);
    const uint64_t columns = output.shape.y == 1 ? 1 : output.shape.x;
    if (extension == ".raw" || extension == ".dat") {
        sink(columns == 1 ? formatText("{}\n", output.values.size())
                          : formatText("{} {}\n", output.shape.y, columns));
    }
    // Without the space, two columns of integers could be taken for one with decimal commas.
    const char* separator = extension == ".tsv"   ? "\t"
                            : extension != ".csv" ? " "
                            : columns == 2        ? ", "
                                                  : ",";
    visitType(output.values.type,
              [&]<class T>(T) { writeRows(output.values.array->as<T>(), columns, separator, sink); });
}

}  // namespace launchscope
