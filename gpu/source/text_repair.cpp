#include "source/text_repair.h"

#include <algorithm>
#include <optional>

#include "source/lexer.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

constexpr std::pair<std::string_view, std::string_view> kUnicodeSpaces[] = {
    {"\xC2\xA0", "non-breaking space (U+00A0)"},   {"\xE2\x80\x82", "en space (U+2002)"},
    {"\xE2\x80\x83", "em space (U+2003)"},         {"\xE2\x80\x89", "thin space (U+2009)"},
    {"\xE2\x80\x8B", "zero-width space (U+200B)"}, {"\xE2\x80\xAF", "narrow non-breaking space (U+202F)"},
    {"\xE3\x80\x80", "ideographic space (U+3000)"}};

int getLineNumber(std::string_view text, size_t offset) {
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

void blankCellMagic(std::string& text) {
    const size_t begin = text.find_first_not_of(" \t\n");
    if (begin == std::string::npos || text.compare(begin, 2, "%%") != 0) return;
    const size_t length = std::min(text.find('\n', begin), text.size()) - begin;
    text.replace(begin, length, length, ' ');
}

/// In Shift JIS, GBK and Big5, a character's second byte can be 0x5C. Its first byte was decoded as Latin-1.
void blankTrailBytes(std::string& text, std::vector<Diagnostic>& warnings) {
    for (size_t offset = 2; (offset = text.find("\\\n", offset)) != std::string::npos; ++offset) {
        if (text[offset - 2] != '\xC2' && text[offset - 2] != '\xC3') continue;
        const size_t lineBegin = text.rfind('\n', offset) + 1;
        if (std::string_view(text).substr(lineBegin, offset - lineBegin).find("//") == std::string_view::npos)
            continue;
        text[offset] = ' ';
        if (!warnings.empty()) continue;
        warnings.push_back(
            {getLineNumber(text, offset), Severity::Warning,
             "This comment ends in a Shift JIS, GBK or Big5 character whose second byte is a "
             "backslash. A compiler that reads UTF-8 drops the next line, which was kept here. "
             "Save the file as UTF-8."});
    }
}

/// `code` is a view into `text`. Comments and literals are left as they are.
void blankUnicodeSpaces(std::string& text, std::string_view code, std::optional<Diagnostic>& warning) {
    for (const Token& token : tokenize(code)) {
        const size_t offset = token.text.data() - text.data();
        if (token.text.starts_with('#') && code.size() == text.size())
            blankUnicodeSpaces(text, token.text.substr(1), warning);
        for (const auto& [bytes, name] : kUnicodeSpaces) {
            if (text[offset] != bytes[0] || text.compare(offset, bytes.size(), bytes) != 0) continue;
            std::fill_n(&text[offset], bytes.size(), ' ');
            if (warning) continue;
            warning = {
                getLineNumber(text, offset), Severity::Warning,
                formatText("The code contains the {}, which nvcc rejects. It was read as a space.", name)};
        }
    }
}

}  // namespace

std::vector<Diagnostic> repairText(std::string& text) {
    blankCellMagic(text);
    std::vector<Diagnostic> warnings;
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return warnings;
    blankTrailBytes(text, warnings);
    std::optional<Diagnostic> spaceWarning;
    blankUnicodeSpaces(text, text, spaceWarning);
    if (spaceWarning) warnings.push_back(*spaceWarning);
    return warnings;
}

}  // namespace launchscope::source
