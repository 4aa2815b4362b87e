#include "files/index_column.h"

#include <QRegularExpression>
#include <algorithm>

#include "files/number_dialect.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

QString getPrefix(std::string_view line) {
    return QString::fromUtf8(line.substr(0, 256));
}

/// Returns the character after the index cell, or 0 if the table has no index column.
char findIndexSeparator(std::string_view header, std::string_view firstRow) {
    static const QRegularExpression kIndexHeader(R"re(^"?(?:|Unnamed: 0|index)"?([,;\t])[^,;\t])re",
                                                 QRegularExpression::CaseInsensitiveOption);
    // R's write.table has no header cell for its row names, and quotes only them.
    static const QRegularExpression kQuotedRowName(R"re(^"\d+"([,;\t ])[-+.\d])re");
    QRegularExpressionMatch match = kIndexHeader.match(getPrefix(header));
    if (match.hasMatch()) {
        const char separator = match.captured(1).front().toLatin1();
        return std::ranges::count(header, separator) == std::ranges::count(firstRow, separator) ? separator
                                                                                                : '\0';
    }
    match = kQuotedRowName.match(getPrefix(firstRow));
    return header.starts_with('"') && match.hasMatch() ? match.captured(1).front().toLatin1() : '\0';
}

/// Throws an InputError if one column among named ones has values and no name, as a moved index column has.
void rejectUnnamedColumn(std::string_view header, std::string_view firstRow, const std::string& fileName) {
    const size_t offset = header.find_first_of(",;\t");
    if (offset == std::string_view::npos) return;
    const auto split = [&](std::string_view line) {
        return QString::fromUtf8(line).remove('"').split(header[offset]);
    };
    const QStringList names = split(header);
    const QStringList cells = split(firstRow);
    const qsizetype column = names.indexOf("");
    if (names.size() < 3 || names.size() != cells.size() || names.count("") != 1 || cells[column].isEmpty())
        return;
    throw InputError(formatText("{}: column {} has no name, so it may be an index. Name it, or remove it.",
                                fileName, column + 1));
}

}  // namespace

bool isNumberedHeader(std::string_view line) {
    if (line.empty() || !std::string_view(",;\t").contains(line[0])) return false;
    std::string expected;
    for (size_t column = 0; expected.size() < line.size(); ++column)
        expected += formatText("{}{}", line[0], column);
    return line == expected;
}

std::optional<std::string> removeIndexColumn(std::string_view header, std::string_view rows,
                                             const std::string& fileName) {
    const std::string_view firstRow = rows.substr(0, rows.find('\n'));
    const char separator = findIndexSeparator(header, firstRow);
    if (separator == '\0') {
        rejectUnnamedColumn(header, firstRow, fileName);
        return std::nullopt;
    }
    std::string output;
    while (!rows.empty()) {
        const std::string_view line = popFirstLine(rows);
        const size_t end =
            std::min(line.find(separator, line.starts_with('"') ? line.find('"', 1) : 0), line.size());
        const std::string_view label = line.substr(0, end);
        const bool isDecimal = label.find_first_of(".,") != std::string_view::npos &&
                               label.find_first_not_of("\"+-.,0123456789e") == std::string_view::npos;
        if (!isBlankRow(line) && (isDecimal || end == line.size())) {
            throw InputError(formatText(
                "{}: the header marks the first column as an index, but \"{:.40}\" there may be a value. "
                "Name the column, or remove it.",
                fileName, label));
        }
        output.append(line.substr(end)) += '\n';
    }
    return output;
}

}  // namespace launchscope
