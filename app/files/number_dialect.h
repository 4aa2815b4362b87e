#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace launchscope {

/// A data file's separator conventions.
struct Dialect {
    char separator = ',';  ///< The cell separator, or a space for white space only.
    bool decimalComma = false;
    bool splitsCellsAtSpaces = false;  ///< White space also separates values within a cell.
};

/// Removes the first line from `text`, and returns it.
std::string_view popFirstLine(std::string_view& text);

/// Whether the line has nothing but separators.
bool isBlankRow(std::string_view line);

/// Whether `line` is a title or a row of column names. It must begin with a letter or #, so that a mistyped
/// first value is not skipped.
bool isHeadingLine(std::string_view line);

/// Detects the dialect of `text`, which starts at line `firstLine` of the file `name`. A comma is a decimal
/// separator if another character separates the values. Throws InputError if that is ambiguous.
Dialect detectDialect(std::string_view text, bool isTable, const std::string& name, uint64_t firstLine);

}  // namespace launchscope
