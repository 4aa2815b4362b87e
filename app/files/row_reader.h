#pragma once

#include "data/data_file.h"
#include "files/number_dialect.h"

namespace launchscope {

/// Parses lines of a data file into a list. Throws an InputError that names the file and line of a bad value.
class RowReader {
public:
    /// The position and number of a row's values.
    struct RowExtent {
        uint64_t leadingEmptyCount = 0;
        uint64_t values = 0;
    };

    RowReader(DataFile& list, Dialect dialect) : list_(list), dialect_(dialect) {}

    RowExtent read(std::string_view line, uint64_t lineNumber);

    /// Throws an InputError for the line that was read last.
    [[noreturn]] void throwLineError(std::string_view message) const;

private:
    std::string_view popCell(std::string_view& line) const;
    void readCell(std::string_view cell);
    void readValue(std::string_view word);
    void recordPrecision(std::string_view word);
    void recordLine(uint64_t firstValue, uint64_t count);

    DataFile& list_;
    Dialect dialect_;
    uint64_t lineNumber_ = 0;
    std::string normalizedValue_;  ///< Scratch copy of a value, with its decimal comma replaced by a point.
};

}  // namespace launchscope
