#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace launchscope::source {

/// A view into a file's text. A preprocessor directive is one token.
struct Token {
    std::string_view text;
    uint32_t file = 0;

    bool isWord() const;
    bool isOpeningBracket() const { return text == "(" || text == "[" || text == "{"; }
    bool isClosingBracket() const { return text == ")" || text == "]" || text == "}"; }
    bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;

/// Accepts any bytes. The compiler reports invalid tokens.
std::vector<Token> tokenize(std::string_view text, uint32_t file = 0);

/// Returns the index of the first `text`, or the size of `tokens`.
size_t findToken(Tokens tokens, std::string_view text);
inline bool containsToken(Tokens tokens, std::string_view text) {
    return findToken(tokens, text) < tokens.size();
}

/// Returns the index of the bracket that closes the one at `open`, or the size of `tokens`.
size_t findClosingBracket(Tokens tokens, size_t open);

/// Returns the tokens inside the bracket at `open`.
Tokens getBracketContents(Tokens tokens, size_t open);

/// Splits at the commas outside all brackets. If `angles` is set, < and > count as brackets.
std::vector<Tokens> splitAtCommas(Tokens tokens, bool angles = false);

/// Returns the tokens as text, such as "const float *".
std::string joinTokens(Tokens tokens);

/// Whether `word` is one of the space-separated `words`.
bool isOneOf(std::string_view word, std::string_view words);

}  // namespace launchscope::source
