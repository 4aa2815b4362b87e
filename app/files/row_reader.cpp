#include "files/row_reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "files/data_file.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

bool isPadding(char character) {
    return character == ' ' || character == '\t' || character == '"';
}

std::string_view trimPadding(std::string_view cell) {
    while (!cell.empty() && isPadding(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && isPadding(cell.back())) cell.remove_suffix(1);
    return cell;
}

}  // namespace

RowReader::RowExtent RowReader::read(std::string_view line, uint64_t lineNumber) {
    lineNumber_ = lineNumber;
    const uint64_t before = list_.values.size();
    uint64_t leadingEmptyCount = 0;
    bool hasGap = false;
    while (!line.empty()) {
        const std::string_view cell = trimPadding(popCell(line));
        if (!cell.empty() && hasGap) throwLineError("a cell between two values is empty");
        if (!cell.empty()) {
            readCell(cell);
        } else if (dialect_.separator != ' ') {
            hasGap = list_.values.size() != before;
            leadingEmptyCount += hasGap ? 0 : 1;
        }
    }
    const uint64_t count = list_.values.size() - before;
    if (count != 0) recordLine(before, count);
    return {leadingEmptyCount, count};
}

void RowReader::throwLineError(std::string_view message) const {
    throw InputError(formatText("{}, line {}: {}.", list_.name, lineNumber_, message));
}

std::string_view RowReader::popCell(std::string_view& line) const {
    size_t end = 0;
    for (bool quoted = false; end < line.size() && (quoted || line[end] != dialect_.separator); ++end)
        quoted ^= line[end] == '"';
    const std::string_view cell = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
    return cell;
}

void RowReader::readCell(std::string_view cell) {
    if (!dialect_.splitsCellsAtSpaces) return readValue(cell);
    while (!cell.empty()) {
        const size_t length =
            std::ranges::find_if(cell, [](char character) { return isPadding(character); }) - cell.begin();
        readValue(cell.substr(0, length));
        cell = trimPadding(cell.substr(length));
    }
}

void RowReader::readValue(std::string_view word) {
    std::string_view normalized = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    if (dialect_.decimalComma) {
        if (word.find('.') != std::string_view::npos)
            throwLineError(formatText(
                "\"{:.40}\" is not a number in this file, because its other values use decimal commas",
                word));
        std::ranges::replace(normalizedValue_.assign(normalized), ',', '.');
        normalized = normalizedValue_;
    }
    double value = 0;
    const auto [end, error] =
        std::from_chars(normalized.data(), normalized.data() + normalized.size(), value);
    if (error == std::errc::result_out_of_range)
        throwLineError(formatText("{:.40} is outside the range of a double", word));
    if (error != std::errc() || end != normalized.data() + normalized.size())
        throwLineError(formatText("{:.40?} is not a number", word));
    if (list_.values.size() == kMaxDataValueCount)
        throwLineError(
            formatText("the file exceeds the limit of {}", formatCount(kMaxDataValueCount, "value")));
    list_.values.push_back(value);
    if (std::isfinite(value)) recordPrecision(normalized);
}

void RowReader::recordPrecision(std::string_view word) {
    int significantDigitCount = 0;
    int decimalCount = 0;
    bool afterPoint = false;
    size_t offset = word.starts_with('-') ? 1 : 0;
    for (; offset < word.size() && word[offset] <= '9'; ++offset) {
        const bool point = word[offset] == '.';
        decimalCount += afterPoint ? 1 : 0;
        significantDigitCount += !point && (significantDigitCount != 0 || word[offset] != '0') ? 1 : 0;
        afterPoint |= point;
    }
    int16_t exponent = 0;
    if (offset < word.size())
        std::from_chars(word.data() + offset + (word[offset + 1] == '+' ? 2 : 1), word.data() + word.size(),
                        exponent);
    list_.finestDigit = std::min(list_.finestDigit, exponent - decimalCount);
    list_.maxDigitCount = std::max(list_.maxDigitCount, significantDigitCount);
}

void RowReader::recordLine(uint64_t firstValue, uint64_t count) {
    const LineRun* last = list_.lines.empty() ? nullptr : &list_.lines.back();
    if (last == nullptr || last->valuesInLine != count ||
        last->firstValue + (lineNumber_ - last->firstLine) * count != firstValue)
        list_.lines.push_back({firstValue, lineNumber_, count});
}

}  // namespace launchscope
