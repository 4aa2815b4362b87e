#include "ptx/tokens.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace launchscope::ptx {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

size_t getWordLength(std::string_view text) {
    size_t length = 1;
    while (length < text.size()) {
        if (text[0] == '.' && text.substr(length).starts_with("::")) {
            length += 2;
        } else if (isWordCharacter(text[length])) {
            ++length;
        } else {
            break;
        }
    }
    return length;
}

size_t getNumberLength(std::string_view text) {
    const bool decimal = text.size() < 2 || isDigit(text[1]) || text[1] == '.' || text[1] == 'e';
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool exponentSign = decimal && (c == '-' || c == '+') && (text[length - 1] | ' ') == 'e';
        if (!isWordCharacter(c) && c != '.' && !exponentSign) break;
    }
    return length;
}

size_t getLengthThrough(std::string_view text, std::string_view closer, size_t from) {
    const size_t found = text.find(closer, from);
    return found == std::string_view::npos ? text.size() : found + closer.size();
}

}  // namespace

void TokenReader::skipSpace() {
    while (!rest_.empty()) {
        size_t length = 1;
        if (rest_.starts_with("//")) {
            length = getLengthThrough(rest_, "\n", 2);
        } else if (rest_.starts_with("/*")) {
            length = getLengthThrough(rest_, "*/", 2);
        } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
            return;
        }
        line_ += static_cast<int>(std::ranges::count(rest_.substr(0, length), '\n'));
        rest_.remove_prefix(length);
    }
}

Token TokenReader::scanToken() {
    using enum Token::Kind;
    skipSpace();
    if (rest_.empty()) return {};
    const char first = rest_[0];
    if (isDigit(first)) return {Number, rest_.substr(0, getNumberLength(rest_))};
    if (isWordCharacter(first) || first == '%') return {Word, rest_.substr(0, getWordLength(rest_))};
    if (first == '.' && getWordLength(rest_) > 1) return {Dotted, rest_.substr(0, getWordLength(rest_))};
    if (first != '"') return {Punctuation, rest_.substr(0, 1)};
    size_t length = 1;
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    return {String, rest_.substr(0, length + 1)};
}

Token TokenReader::takeToken() {
    const Token taken = std::exchange(next_, scanToken());
    rest_.remove_prefix(next_.text.size());
    return taken;
}

bool TokenReader::accept(std::string_view text) {
    if (!isAt(text)) return false;
    takeToken();
    return true;
}

void TokenReader::expect(std::string_view text) {
    if (!accept(text)) fail(formatText("'{}'", text));
}

std::string_view TokenReader::takeWord() {
    if (!isAt(Token::Kind::Word)) fail("a name");
    return takeToken().text;
}

uint64_t TokenReader::takeInteger() {
    std::string_view digits = next_.text;
    if (digits.ends_with('U')) digits.remove_suffix(1);
    int base = 10;
    if (digits.size() > 1 && digits[0] == '0') {
        const int letter = digits[1] | ' ';
        base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
        digits.remove_prefix(base == 8 ? 1 : 2);
    }
    uint64_t value = 0;
    const char* end = std::to_address(digits.end());
    const auto parsed = std::from_chars(std::to_address(digits.begin()), end, value, base);
    if (parsed.ec != std::errc() || parsed.ptr != end) fail("an integer");
    takeToken();
    return value;
}

void TokenReader::skipPast(std::string_view punctuation) {
    for (int depth = 0; depth > 0 || !accept(punctuation); takeToken()) {
        if (isAt(Token::Kind::End)) fail(formatText("'{}'", punctuation));
        depth += isAt("{") ? 1 : isAt("}") ? -1 : 0;
    }
}

void TokenReader::fail(std::string_view expected) const {
    const std::string found =
        isAt(Token::Kind::End) ? "the end" : formatText("'{}'", next_.text.substr(0, 40));
    throw InputError(formatText("Line {} of the PTX has {} where {} is expected.", line_, found, expected));
}

}  // namespace launchscope::ptx
