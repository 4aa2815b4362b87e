#include <bit>
#include <charconv>

#include "ptx/parse_parts.h"

namespace launchscope::ptx {
namespace {

constexpr int kMaxOperandDepth = 4;

template <class Number, class... Base>
Number takeNumber(TokenReader& tokens, size_t prefix, Base... base) {
    const std::string_view text = tokens.peek().text;
    const char* end = text.data() + text.size();
    Number value{};
    const auto parsed = std::from_chars(text.data() + prefix, end, value, base...);
    if (parsed.ec != std::errc() || parsed.ptr != end) tokens.fail("a number");
    tokens.takeToken();
    return value;
}

Operand parseMagnitude(TokenReader& tokens) {
    if (!tokens.isAt(Token::Kind::Number)) tokens.fail("a number");
    const std::string_view text = tokens.peek().text;
    const int letter = text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0;
    Operand number = Operand::makeInteger(0);
    if (letter == 'f') {
        number.literal = Type::F32;
        number.value = takeNumber<uint32_t>(tokens, 2, 16);
    } else if (letter == 'd') {
        number.literal = Type::F64;
        number.value = static_cast<int64_t>(takeNumber<uint64_t>(tokens, 2, 16));
    } else if (letter != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
        number.literal = Type::F64;
        number.value = std::bit_cast<int64_t>(takeNumber<double>(tokens, 0));
    } else {
        number.value = static_cast<int64_t>(tokens.takeInteger());
    }
    return number;
}

Operand parseOperand(TokenReader& tokens, int depth);

Operand parseGroup(TokenReader& tokens, Operand::Kind kind, std::string_view closer, int depth) {
    Operand group{.kind = kind};
    if (kind == Operand::Kind::List && tokens.accept(closer)) return group;
    do {
        group.parts.push_back(parseOperand(tokens, depth + 1));
    } while (tokens.accept(","));
    tokens.expect(closer);
    if (kind == Operand::Kind::Address && group.parts[0].kind == Operand::Kind::Name) {
        std::swap(group.value, group.parts[0].value);
    }
    return group;
}

Operand parseOperand(TokenReader& tokens, int depth) {
    using enum Operand::Kind;
    if (depth > kMaxOperandDepth) tokens.fail("a simpler operand");
    if (tokens.accept("{")) return parseGroup(tokens, Vector, "}", depth);
    if (tokens.accept("[")) return parseGroup(tokens, Address, "]", depth);
    if (tokens.accept("(")) return parseGroup(tokens, List, ")", depth);
    if (tokens.accept("_")) return {};
    if (tokens.isAt(Token::Kind::Number) || tokens.isAt("-")) return parseImmediate(tokens);
    Operand named{.kind = Name, .negated = tokens.accept("!")};
    named.name = tokens.takeWord();
    while (tokens.isAt(Token::Kind::Dotted)) named.name += tokens.takeToken().text;
    if (tokens.accept("+") || tokens.isAt("-")) named.value = parseImmediate(tokens).value;
    return named;
}

}  // namespace

Operand parseImmediate(TokenReader& tokens) {
    const bool negative = tokens.accept("-");
    Operand number = parseMagnitude(tokens);
    if (!negative) return number;
    const auto bits = static_cast<uint64_t>(number.value);
    const uint32_t width = 8 * getTypeSize(number.literal);
    number.value = static_cast<int64_t>(width == 0 ? 0 - bits : bits ^ uint64_t{1} << (width - 1));
    return number;
}

Instruction parseInstruction(TokenReader& tokens, std::string_view opcode) {
    Instruction instruction{.opcode = std::string(opcode)};
    while (tokens.isAt(Token::Kind::Dotted))
        instruction.modifiers.emplace_back(tokens.takeToken().text.substr(1));
    if (tokens.accept(";")) return instruction;
    do {
        Operand operand = parseOperand(tokens, 0);
        if (tokens.accept("|"))
            operand = {.kind = Operand::Kind::Pair, .parts = {operand, parseOperand(tokens, 1)}};
        instruction.operands.push_back(std::move(operand));
    } while (tokens.accept(","));
    tokens.expect(";");
    return instruction;
}

}  // namespace launchscope::ptx
