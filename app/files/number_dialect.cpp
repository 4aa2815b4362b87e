#include "files/number_dialect.h"

#include <QRegularExpression>
#include <algorithm>

#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

constexpr size_t kSampleBytes = 16'384;

/// Returns the non-blank rows within about kSampleBytes around `offset`.
QStringList getSampleRows(std::string_view text, size_t offset) {
    const size_t from =
        offset < kSampleBytes / 2 ? 0 : std::min(offset, text.find('\n', offset - kSampleBytes / 2));
    std::string_view sample = text.substr(from, kSampleBytes);
    if (const size_t end = sample.rfind('\n');
        from + sample.size() < text.size() && end != std::string_view::npos && from + end > offset)
        sample = sample.substr(0, end);
    QStringList rows;
    while (!sample.empty()) {
        const std::string_view line = popFirstLine(sample);
        if (!isBlankRow(line)) rows << QString::fromUtf8(line).trimmed();
    }
    return rows;
}

qsizetype countMatchingRows(const QStringList& rows, const char* pattern) {
    return rows.filter(QRegularExpression(pattern)).size();
}

/// If `rows` could also be one column of numbers that contain commas, returns what the comma could be, for an
/// error message. Otherwise returns null.
const char* describeCommaAmbiguity(const QStringList& rows) {
    if (countMatchingRows(rows, R"(^[-+]?\d+(,\d+([eE][-+]?\d+)?)?$)") == rows.size())
        return "be a decimal comma, or separate thousands or two values";
    if (countMatchingRows(rows, R"(^[-+]?\d{1,3}(,\d{3})*(\.\d*)?$)") != rows.size()) return nullptr;
    const auto countCommas = [](const QString& row) { return row.count(','); };
    const bool table = std::ranges::all_of(
        rows, [&](const QString& row) { return countCommas(row) == countCommas(rows[0]); });
    return table && countCommas(rows[0]) > 1 && countMatchingRows(rows, ",0") == 0
               ? nullptr
               : "separate thousands or two values";
}

}  // namespace

std::string_view popFirstLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

bool isBlankRow(std::string_view line) {
    return line.find_first_not_of(" \t,;\"") == std::string_view::npos;
}

bool isHeadingLine(std::string_view line) {
    // A spreadsheet's missing-value marker, such as #N/A, is not a heading.
    static const QRegularExpression kHeading(
        R"(^[\s",;]*+(?!(nan|inf|infinity|na|#?n/a|null|none|#div/0!|#(value|ref|num)!)([\s",;]|$))(\p{L}|#(?! ?\(\s*\d)))",
        QRegularExpression::CaseInsensitiveOption);
    // Matches a data row whose first cell is text.
    static const QRegularExpression kMalformedRow(
        R"(^[^#,;\t]+([,;\t][\s"]*[-+]?\d[\d.eE+-]*[\s"]*)+$|^"?\p{L}+\.? [-+]?\d+\.\d+"?$)");
    const QString start = QString::fromUtf8(line.substr(0, 4096));
    return start.contains(kHeading) && !start.contains(kMalformedRow);
}

Dialect detectDialect(std::string_view text, bool isTable, const std::string& name, uint64_t firstLine) {
    const size_t comma = text.find(',');
    const QStringList rows = getSampleRows(text, comma == std::string_view::npos ? 0 : comma);
    const char explicitSeparator =
        countMatchingRows(rows, ";") != 0                                                      ? ';'
        : isTable && countMatchingRows(rows, "\t") != 0 && countMatchingRows(rows, ",\t") == 0 ? '\t'
                                                                                               : ' ';
    const bool hasCommaInNumber = countMatchingRows(rows, R"(\d,\d)") != 0;
    if (!hasCommaInNumber) {
        if (explicitSeparator != ' ') return {explicitSeparator};
        return {.splitsCellsAtSpaces = !isTable || comma == std::string_view::npos};
    }
    const bool quoted = countMatchingRows(rows, R"re("[-+]?[\d.]+,\d[^"]*")re") != 0;
    const bool hasSpaceSeparator = countMatchingRows(rows, R"(\d\s+[-+\d])") != 0;
    const bool hasDecimalComma = explicitSeparator != ' ' || quoted || hasSpaceSeparator;
    const char* ambiguity =
        !hasDecimalComma ? describeCommaAmbiguity(rows)
        : countMatchingRows(rows, R"(,(?!\d{3}\b)\d|\d{4},|\b0,)") == 0
            ? "be a decimal comma, or separate thousands"
        : explicitSeparator == ' ' && !quoted &&
                countMatchingRows(rows, R"((^|\s)[-+]?\d{1,3} \d{3}\b)") ==
                    countMatchingRows(rows, R"(\d\s+[-+\d])") &&
                countMatchingRows(rows, R"(,\d+\s)") == 0
            ? "belong to one number with a space as its thousands separator, or to a second number"
            : nullptr;
    if (ambiguity != nullptr) {
        const size_t begin = text.rfind('\n', comma) + 1;
        std::string_view rest = text.substr(begin);
        throw InputError(
            formatText("{}, line {}: in \"{:.40}\" the comma may {}. Write decimals with a point, and "
                       "separate values with "
                       "spaces.",
                       name, firstLine + std::ranges::count(text.substr(0, begin), '\n'), popFirstLine(rest),
                       ambiguity));
    }
    if (explicitSeparator != ' ') return {explicitSeparator, true};
    return hasSpaceSeparator && !quoted ? Dialect{' ', true, true} : Dialect{',', quoted};
}

}  // namespace launchscope
