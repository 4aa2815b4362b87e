#include "source/lexer.h"

#include <algorithm>
#include <cctype>

namespace launchscope::source {
namespace {

bool isWordCharacter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$';
}

size_t getLengthThrough(std::string_view text, std::string_view end, size_t from) {
    const size_t index = text.find(end, from);
    return index == std::string_view::npos ? text.size() : index + end.size();
}

/// Returns the length through `end`, or to the end of a line that no backslash continues.
size_t getLengthWithinLine(std::string_view text, char end) {
    size_t index = 1;
    while (index < text.size() && text[index] != '\n' && text[index] != end)
        index += text[index] == '\\' ? 2 : 1;
    return std::min(text.size(), index < text.size() && text[index] != '\n' ? index + 1 : index);
}

size_t getCommentLength(std::string_view text) {
    if (text.starts_with("//")) return getLengthWithinLine(text, '\n');
    return text.starts_with("/*") ? getLengthThrough(text, "*/", 2) : 0;
}

size_t getTokenLength(std::string_view text) {
    if (text.starts_with("R\"(")) return getLengthThrough(text, ")\"", 3);
    if (text[0] == '"' || text[0] == '\'') return getLengthWithinLine(text, text[0]);
    const bool number =
        std::isdigit(static_cast<unsigned char>(text[text[0] == '.' && text.size() > 1 ? 1 : 0])) != 0;
    const auto inNumber = [&](size_t index) {
        return text[index] == '.' || text[index] == '\'' ||
               ((text[index] == '-' || text[index] == '+') &&
                (text[index - 1] == 'e' || text[index - 1] == 'E'));
    };
    size_t index = 0;
    while (index < text.size() && (isWordCharacter(text[index]) || (number && inNumber(index)))) ++index;
    if (index != 0) return index;
    return text.size() > 1 && isOneOf(text.substr(0, 2), ":: -> << >> <= >= == != && ||") ? 2 : 1;
}

size_t getDirectiveLength(std::string_view text) {
    size_t index = 1;
    while (index < text.size() && text[index] != '\n') {
        const std::string_view rest = text.substr(index);
        index += rest[0] == '\\' ? 2 : std::max(getCommentLength(rest), getTokenLength(rest));
    }
    return std::min(index, text.size());
}

}  // namespace

bool Token::isWord() const {
    return isWordCharacter(text[0]) && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
           !text.ends_with('"');
}

std::vector<Token> tokenize(std::string_view text, uint32_t file) {
    std::vector<Token> tokens;
    for (bool lineStart = true; !text.empty();) {
        size_t length = getCommentLength(text);
        if (std::isspace(static_cast<unsigned char>(text[0])) != 0 || text[0] == '\\') {
            lineStart |= text[0] == '\n';
            length = text.starts_with("\\\n") ? 2 : 1;
        } else if (length == 0) {
            length = lineStart && text[0] == '#' ? getDirectiveLength(text) : getTokenLength(text);
            tokens.push_back({text.substr(0, length), file});
            lineStart = false;
        }
        text.remove_prefix(length);
    }
    return tokens;
}

size_t findToken(Tokens tokens, std::string_view text) {
    return std::ranges::find(tokens, text, &Token::text) - tokens.begin();
}

size_t findClosingBracket(Tokens tokens, size_t open) {
    // Braces are matched separately, so that a missing parenthesis affects only its own function.
    const bool braces = open < tokens.size() && tokens[open] == "{";
    int depth = 0;
    for (size_t index = open; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (braces != (token == "{" || token == "}")) continue;
        if (token.isOpeningBracket()) ++depth;
        if (token.isClosingBracket() && --depth <= 0) return index;
    }
    return tokens.size();
}

Tokens getBracketContents(Tokens tokens, size_t open) {
    const size_t close = findClosingBracket(tokens, open);
    return open < close ? tokens.subspan(open + 1, close - open - 1) : Tokens{};
}

std::vector<Tokens> splitAtCommas(Tokens tokens, bool angles) {
    std::vector<Tokens> parts;
    int depth = 0;
    size_t begin = 0;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.isOpeningBracket() || (angles && token == "<")) ++depth;
        if (token.isClosingBracket()) --depth;
        if (angles && (token == ">" || token == ">>")) depth -= static_cast<int>(token.text.size());
        if (token != "," || depth > 0) continue;
        parts.push_back(tokens.subspan(begin, index - begin));
        begin = index + 1;
    }
    if (begin < tokens.size()) parts.push_back(tokens.subspan(begin));
    return parts;
}

std::string joinTokens(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (!text.empty() && (isWordCharacter(text.back()) || text.back() == '*') &&
            (isWordCharacter(token.text[0]) || token == "*"))
            text += ' ';
        text += token.text;
    }
    return text;
}

bool isOneOf(std::string_view word, std::string_view words) {
    for (size_t index = 0; index < words.size();) {
        const size_t end = std::min(words.find(' ', index), words.size());
        if (words.substr(index, end - index) == word) return true;
        index = end + 1;
    }
    return false;
}

}  // namespace launchscope::source
