#pragma once

#include <cstdint>
#include <string_view>

namespace launchscope::ptx {

struct Token {
    enum class Kind { End, Word, Dotted, Number, String, Punctuation };

    Kind kind = Kind::End;
    std::string_view text;  ///< A Dotted token keeps its dot: `ld.global` is "ld" and ".global".
};

/// Reads PTX with one token of lookahead. Throws InputError for an unexpected token.
class TokenReader {
public:
    explicit TokenReader(std::string_view text) : rest_(text) { takeToken(); }

    const Token& peek() const { return next_; }
    bool isAt(Token::Kind kind) const { return next_.kind == kind; }
    bool isAt(std::string_view text) const { return next_.text == text; }

    Token takeToken();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view takeWord();
    uint64_t takeInteger();

    /// Skips past the next `punctuation` that is not inside further braces.
    void skipPast(std::string_view punctuation);

    [[noreturn]] void fail(std::string_view expected) const;

private:
    void skipSpace();
    Token scanToken();

    std::string_view rest_;
    Token next_;
    int line_ = 1;
};

}  // namespace launchscope::ptx
