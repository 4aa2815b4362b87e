#include <algorithm>
#include <cmath>

#include "data/data_conversion.h"
#include "files/data_file.h"
#include "files/index_column.h"
#include "files/row_reader.h"
#include "files/text_file.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// Parses a libwb header: "rows", "rows columns" or "# (rows, columns)".
Dim3 readHeader(std::string line, uint64_t lineNumber, const std::string& name) {
    std::ranges::replace_if(
        line,
        [](char character) { return std::string_view("#(),;").find(character) != std::string_view::npos; },
        ' ');
    DataFile header{name};
    RowReader reader(header, {' ', false, true});
    const uint64_t count = reader.read(line, lineNumber).values;
    if (count == 0 || count > 2 || !std::ranges::all_of(header.values, isRepresentable<uint32_t>))
        reader.throwLineError("the header must be a row count, or a row count and a column count");
    const Dim3 shape{count == 2 ? uint64_t(header.values[1]) : 1, uint64_t(header.values[0])};
    if (shape.volume() > kMaxDataValueCount)
        reader.throwLineError(formatText("the header declares {}, and the limit is {}",
                                         formatCount(shape.volume(), "value"),
                                         formatGroupedInteger(kMaxDataValueCount)));
    return shape;
}

/// Returns the value count of the first row. With `requireEqualRows`, all rows must fill the same columns.
uint64_t readRows(std::string_view text, uint64_t lineNumber, RowReader reader, bool requireEqualRows,
                  const std::stop_token& stop) {
    RowReader::RowExtent first;
    for (; !text.empty(); ++lineNumber) {
        throwIfStopped(stop);
        const std::string_view line = popFirstLine(text);
        if (isBlankRow(line)) continue;
        const RowReader::RowExtent row = reader.read(line, lineNumber);
        if (first.values == 0) first = row;
        if (requireEqualRows && row.values != first.values)
            reader.throwLineError(formatText("this row has {}, but the first row has {}",
                                             formatCount(row.values, "value"), first.values));
        if (requireEqualRows && row.leadingEmptyCount != first.leadingEmptyCount)
            reader.throwLineError("this row begins in a different column from the first row");
    }
    return first.values;
}

void checkAgainstHeader(const DataFile& list, const Dim3& header, uint64_t headerLine) {
    const uint64_t count = list.values.size();
    if (header.volume() != count) {
        throw InputError(formatText("{}, line {}: the header declares {}, but the file has {}.", list.name,
                                    headerLine, formatCount(header.volume(), "value"),
                                    formatGroupedInteger(count)));
    }
    const auto hasRowLength = [&](uint64_t length) {
        return std::ranges::all_of(list.lines,
                                   [&](const LineRun& run) { return run.valuesInLine == length; });
    };
    if (header.x > 1 && header.y > 1 && header.x != header.y && hasRowLength(header.y)) {
        throw InputError(formatText("{}, line {}: the header declares {} of {}, but the rows have {}.",
                                    list.name, headerLine, formatCount(header.y, "row"),
                                    formatCount(header.x, "value"), header.y));
    }
}

/// Throws InputError if the first value may be a libwb count header in a file that is not named .raw or .dat.
void rejectLeadingCount(const DataFile& list) {
    const double first = list.values.front();
    if (first < 8 || first != double(list.values.size() - 1) || list.lines.front().valuesInLine != 1) return;
    const auto isNearFirst = [&](double value) { return std::abs(value - first) <= 1; };
    if (isNearFirst(list.values[1])) return;
    throw InputError(
        formatText("{}: {} may be a value, or the count of the values below. Name the file .raw if it "
                   "is the count, or otherwise put a title above it.",
                   formatFileLocation(list, 0), toString(first)));
}

DataFile readNumbers(const std::filesystem::path& path, const std::stop_token& stop) {
    const std::string contents = readTextFile(path, kMaxDataBytes);
    const std::string extension = getLowerCaseExtension(path);
    const bool isTable = extension == ".csv" || extension == ".tsv";
    DataFile list{path.string()};
    std::string_view text = contents;
    uint64_t lineNumber = 1;
    bool hasHeading = false;
    std::string_view lastHeading;
    for (std::string_view rest = text; !rest.empty(); text = rest, ++lineNumber) {
        const std::string_view line = popFirstLine(rest);
        if (isBlankRow(line)) continue;
        // Above rows that begin with an empty cell too, ",0,1" is a row of values.
        if (!isHeadingLine(line) && (!isNumberedHeader(line) || rest.empty() || rest[0] == line[0])) break;
        hasHeading = true;
        lastHeading = line;
    }
    const std::optional<std::string> withoutIndex =
        hasHeading ? removeIndexColumn(lastHeading, text, list.name) : std::nullopt;
    if (withoutIndex) text = *withoutIndex;
    std::optional<Dim3> header;
    const uint64_t headerLine = lineNumber;
    if (!text.empty() && (extension == ".raw" || extension == ".dat" || text.starts_with('#')))
        header = readHeader(std::string(popFirstLine(text)), lineNumber++, list.name);
    const uint64_t expected = header ? header->volume() : std::ranges::count(text, '\n') + 1;
    list.values.reserve(std::min({expected, uint64_t{text.size() / 2 + 1}, kMaxDataValueCount}));
    const RowReader reader(list, detectDialect(text, isTable, list.name, lineNumber));
    const uint64_t columns = readRows(text, lineNumber, reader, isTable && !header, stop);
    if (header) checkAgainstHeader(list, *header, headerLine);
    const uint64_t count = list.values.size();
    if (count == 0) throw InputError(formatText("{} has no values.", list.name));
    if (!header && !hasHeading) rejectLeadingCount(list);
    list.mayBeText = hasHeading && extension == ".txt";
    list.shape = header.value_or(isTable ? Dim3{columns, count / columns} : Dim3{count});
    if (list.shape.x == 1) list.shape = {count};
    return list;
}

/// Returns the file's bytes as its values, as libwb reads .txt and .text.
DataFile readRawText(const std::filesystem::path& path) {
    const std::string bytes = readFileBytes(path, kMaxDataValueCount);
    if (bytes.empty()) throw InputError(formatText("{} has no values.", path.string()));
    DataFile list{.name = path.string(), .shape = {bytes.size()}, .isText = true};
    list.values.reserve(bytes.size());
    for (const unsigned char byte : bytes) list.values.push_back(byte);
    return list;
}

/// Reads a .txt file as numbers, or else as raw text. If it has no more letters than digits, it is taken as a
/// malformed list, and the parse error is rethrown.
DataFile readNumbersOrText(const std::filesystem::path& path, const std::stop_token& stop) try {
    return readNumbers(path, stop);
} catch (const InputError&) {
    const std::string text = readTextFile(path, kMaxDataBytes);
    const auto letterCount = std::ranges::count_if(text, [](unsigned char byte) { return byte >= 'A'; });
    if (letterCount <= std::ranges::count_if(text, [](char byte) { return byte >= '0' && byte <= '9'; }))
        throw;
    return readRawText(path);
}

/// Stores the full path in the shared_ptr's deleter, so that it is never serialized.
struct PathDeleter {
    std::string path;
    void operator()(const DataFile* list) const { delete list; }
};

}  // namespace

DataFile readDataFile(const std::filesystem::path& path, const std::stop_token& stop) try {
    if (isImageFile(path)) return readImageFile(path);
    const std::string extension = getLowerCaseExtension(path);
    if (extension == ".text") return readRawText(path);
    return extension == ".txt" ? readNumbersOrText(path, stop) : readNumbers(path, stop);
} catch (const std::bad_alloc&) {
    throw InputError(formatText("There is not enough host memory to read {}.", path.string()));
}

DataFilePtr detachDirectory(DataFile list) {
    PathDeleter origin{std::filesystem::absolute(list.name).string()};
    list.name = std::filesystem::path(list.name).filename().string();
    return {new DataFile(std::move(list)), std::move(origin)};
}

std::string getDataFilePath(const DataFilePtr& numbers) {
    const PathDeleter* origin = std::get_deleter<PathDeleter>(numbers);
    return origin != nullptr ? origin->path : numbers->name;
}

DataFilePtr loadDataFile(const std::filesystem::path& path) {
    return std::make_shared<const DataFile>(readDataFile(path));
}

}  // namespace launchscope
