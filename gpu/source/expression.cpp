#include "source/expression.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace launchscope::source {
namespace {

constexpr size_t kMaxExpressionTokens = 256;
constexpr std::array kOperators{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
constexpr Number kUnknown{NAN};

Number applyOperator(std::string_view op, Number left, Number right) {
    const double a = left.value;
    const double b = right.value;
    const bool isInteger = left.isInteger && right.isInteger;
    if (std::isnan(a) || std::isnan(b)) return kUnknown;
    if (op == "+" || op == "-") return {op == "+" ? a + b : a - b, isInteger};
    if (op == "*") return {a * b, isInteger};
    if (op == "/") return {isInteger ? std::trunc(a / b) : a / b, isInteger};
    if (op == "%") return {std::fmod(a, b)};
    if (op == "<<" || op == ">>") return {std::floor(a * std::exp2(op == "<<" ? b : -b))};
    if (isOneOf(op, "| ^ &")) {
        if (!isInteger || std::max(std::abs(a), std::abs(b)) >= 0x1p53) return kUnknown;
        const auto x = static_cast<int64_t>(a);
        const auto y = static_cast<int64_t>(b);
        return {static_cast<double>(op == "|" ? x | y : op == "^" ? x ^ y : x & y)};
    }
    if (op == "&&") return {a != 0 && b != 0 ? 1.0 : 0.0};
    if (op == "||") return {a != 0 || b != 0 ? 1.0 : 0.0};
    return {isOneOf(op, a < b ? "< <= !=" : a > b ? "> >= !=" : "== <= >=") ? 1.0 : 0.0};
}

Number parseLiteral(std::string_view token) {
    std::string text(token);
    std::erase(text, '\'');
    char* end = nullptr;
    const auto isInteger = static_cast<double>(std::strtoull(text.c_str(), &end, 0));
    if (*end != '.' && *end != 'e' && *end != 'E') return end == text.c_str() ? kUnknown : Number{isInteger};
    double value = NAN;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return {value, false};
}

Number castNumber(ElementType type, Number number) {
    return isFloating(type) ? Number{number.value, false} : Number{std::trunc(number.value)};
}

class Evaluator {
public:
    Evaluator(Tokens tokens, const Lookup& lookup) : rest_(tokens), lookup_(lookup) {}

    Number evaluateAll() {
        const Number number = parseConditional();
        return rest_.empty() ? number : kUnknown;
    }

private:
    bool accept(std::string_view text) {
        if (rest_.empty() || rest_[0] != text) return false;
        rest_ = rest_.subspan(1);
        return true;
    }

    Tokens takeBrackets() {
        const Tokens contents = getBracketContents(rest_, 0);
        rest_ = rest_.subspan(std::min(rest_.size(), contents.size() + 2));
        return contents;
    }

    Number parseConditional() {
        const Number condition = parseBinary(0);
        if (!accept("?")) return condition;
        const Number trueValue = parseConditional();
        const Number falseValue = accept(":") ? parseConditional() : kUnknown;
        return std::isnan(condition.value) ? kUnknown : condition.value != 0 ? trueValue : falseValue;
    }

    Number parseBinary(size_t level) {
        if (level == kOperators.size()) return parseUnary();
        Number left = parseBinary(level + 1);
        while (!rest_.empty() && isOneOf(rest_[0].text, kOperators[level])) {
            const std::string_view op = rest_[0].text;
            accept(op);
            left = applyOperator(op, left, parseBinary(level + 1));
        }
        return left;
    }

    Number parseUnary() {
        if (rest_.empty()) return kUnknown;
        if (accept("-")) return applyOperator("-", {}, parseUnary());
        if (accept("!")) return applyOperator("==", {}, parseUnary());
        if (rest_[0] == "(") {
            const Tokens contents = takeBrackets();
            const std::optional<ElementType> type = findArithmeticType(contents);
            if (type && std::ranges::all_of(contents, &Token::isWord)) return castNumber(*type, parseUnary());
            return Evaluator(contents, lookup_).evaluateAll();
        }
        const Tokens name = rest_.first(1);
        accept(name[0].text);
        if (!name[0].isWord()) return parseLiteral(name[0].text);
        if (name[0] == "std" && accept("::")) return parseUnary();
        if (name[0] == "true" || name[0] == "false") return {name[0] == "true" ? 1.0 : 0.0};
        if (name[0] == "static_cast" && containsToken(rest_, ">")) {
            const std::optional<ElementType> type = findArithmeticType(rest_.first(findToken(rest_, ">")));
            rest_ = rest_.subspan(findToken(rest_, ">") + 1);
            return type ? castNumber(*type, parseUnary()) : kUnknown;
        }
        if (!rest_.empty() && rest_[0] == "(") return evaluateCall(name, takeBrackets());
        const size_t axis = !accept(".") || accept("x") ? 0 : accept("y") ? 1 : accept("z") ? 2 : 3;
        return axis == 3 ? kUnknown : lookup_(name[0].text, axis).value_or(kUnknown);
    }

    Number evaluateCall(Tokens name, Tokens contents) {
        const std::string_view function = name[0].text;
        if (function == "sizeof") {
            const std::optional<ElementType> type = findArithmeticType(contents);
            return type ? Number{static_cast<double>(getElementSize(*type))}
                        : lookup_(function, 0).value_or(kUnknown);
        }
        const std::vector<Tokens> arguments = splitAtCommas(contents);
        if (arguments.empty()) return kUnknown;
        const Number first = Evaluator(arguments[0], lookup_).evaluateAll();
        if (const auto type = findArithmeticType(name)) return castNumber(*type, first);
        if (isOneOf(function, "ceil ceilf")) return {std::ceil(first.value), false};
        if (isOneOf(function, "floor floorf")) return {std::floor(first.value), false};
        if (arguments.size() != 2 || !isOneOf(function, "min max MIN MAX imin")) return kUnknown;
        const Number second = Evaluator(arguments[1], lookup_).evaluateAll();
        if (std::isnan(first.value + second.value)) return kUnknown;
        return (first.value > second.value) == isOneOf(function, "max MAX") ? first : second;
    }

    Tokens rest_;
    const Lookup& lookup_;
};

}  // namespace

std::optional<Number> evaluateExpression(Tokens expression, const Lookup& lookup) {
    if (expression.size() > kMaxExpressionTokens) return std::nullopt;
    const Number number = Evaluator(expression, lookup).evaluateAll();
    return std::abs(number.value) < 0x1p53 ? std::optional(number) : std::nullopt;
}

std::optional<ElementType> findArithmeticType(Tokens declaration) {
    using enum ElementType;
    constexpr std::array<std::pair<std::string_view, ElementType>, 10> kTypes{
        {{"double", Double},
         {"float", Float},
         {"uint8_t uchar bool", Uint8},
         {"char int8_t", Int8},
         {"uint16_t ushort", Uint16},
         {"short int16_t", Int16},
         {"size_t uint64_t", Uint64},
         {"long int64_t", Int64},
         {"uint uint32_t", Uint32},
         {"int unsigned int32_t", Int32}}};
    for (const auto& entry : kTypes) {
        if (std::ranges::none_of(declaration,
                                 [&](const Token& token) { return isOneOf(token.text, entry.first); }))
            continue;
        // Each unsigned type follows its signed one.
        return static_cast<ElementType>(static_cast<int>(entry.second) |
                                        (containsToken(declaration, "unsigned") ? 1 : 0));
    }
    return std::nullopt;
}

}  // namespace launchscope::source
