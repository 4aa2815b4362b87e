#include <algorithm>
#include <bit>
#include <cstring>

#include "data/address_map.h"
#include "ptx/parse_parts.h"

namespace launchscope::ptx {
namespace {

constexpr uint64_t kMaxAlignment = 1 << 16;

/// Parses the part of a declaration before the name.
Declaration parseQualifiers(TokenReader& tokens) {
    Declaration declaration;
    Variable& variable = declaration.variable;
    variable.type = Type::None;
    variable.space = Space::Generic;
    uint64_t alignment = 0;
    uint32_t elementCount = 1;
    bool isPointeeQualifier = false;
    while (tokens.isAt(Token::Kind::Dotted)) {
        const std::string_view word = tokens.takeToken().text.substr(1);
        if (word == "align") {
            const uint64_t declaredAlignment = tokens.takeInteger();
            if (!std::has_single_bit(declaredAlignment) || declaredAlignment > kMaxAlignment)
                tokens.fail("a valid alignment");
            if (!isPointeeQualifier) alignment = declaredAlignment;
        }
        if (word == "attribute") tokens.skipPast(")");
        if (word == "v2" || word == "v4") elementCount = word[1] - '0';
        isPointeeQualifier |= word == "ptr";
        declaration.isRegister |= word == "reg";
        if (!isPointeeQualifier) variable.space = parseSpace(word).value_or(variable.space);
        variable.type = parseType(word).value_or(variable.type);
    }
    variable.bytes = uint64_t{elementCount} * getTypeSize(variable.type);
    variable.alignment = std::max<uint64_t>(alignment != 0 ? alignment : variable.bytes, 1);
    declaration.isSupported = declaration.isRegister
                                  ? variable.type != Type::None && elementCount == 1
                                  : variable.bytes != 0 && variable.space != Space::Generic;
    return declaration;
}

void parsePointer(TokenReader& tokens, Declaration& declaration) {
    Variable::Pointer pointer{.offset = declaration.variable.initial.size(),
                              .variable = static_cast<uint32_t>(declaration.pointees.size()),
                              .generic = tokens.accept("generic")};
    if (pointer.generic) tokens.expect("(");
    declaration.pointees.emplace_back(tokens.takeWord());
    if (pointer.generic) tokens.expect(")");
    if (tokens.accept("+")) pointer.addend = parseImmediate(tokens).value;
    declaration.variable.pointers.push_back(pointer);
    declaration.isSupported &= getTypeSize(declaration.variable.type) == sizeof(uint64_t);
}

void parseInitialValue(TokenReader& tokens, Declaration& declaration) {
    Variable& variable = declaration.variable;
    uint64_t bits = 0;
    if (tokens.isAt(Token::Kind::Word)) {
        parsePointer(tokens, declaration);
    } else {
        bits = parseImmediate(tokens).getBitsAs(variable.type);
    }
    if (tokens.accept("(")) {  // One byte of a pointer, in a packed struct.
        declaration.isSupported = false;
        tokens.skipPast(")");
        tokens.accept(")");
    }
    const size_t offset = variable.initial.size();
    variable.initial.resize(offset + getTypeSize(variable.type));
    std::copy_n(reinterpret_cast<const std::byte*>(&bits),
                std::min<size_t>(getTypeSize(variable.type), sizeof bits),
                variable.initial.begin() + static_cast<ptrdiff_t>(offset));
}

void parseInitialiser(TokenReader& tokens, Declaration& declaration) {
    int depth = 0;
    do {
        while (tokens.accept("{")) ++depth;
        declaration.isSupported &=
            depth <= 1;  // Short rows would need padding. The compiler writes flat lists.
        if (!tokens.isAt("}")) parseInitialValue(tokens, declaration);
        while (depth > 0 && tokens.accept("}")) --depth;
    } while (depth > 0 && tokens.accept(","));
    if (depth > 0) tokens.fail("'}'");
}

Declaration parseDeclarator(TokenReader& tokens, Declaration declaration) {
    Variable& variable = declaration.variable;
    variable.name = tokens.takeWord();
    if (tokens.accept("<")) {
        declaration.registerCount = tokens.takeInteger();
        tokens.expect(">");
    }
    bool unsized = false;
    while (tokens.accept("[")) {
        unsized |= tokens.isAt("]");
        variable.bytes = multiplySaturating(variable.bytes, tokens.isAt("]") ? 0 : tokens.takeInteger());
        if (variable.bytes > kSlotMiddle) tokens.fail("the end of a smaller array");
        tokens.expect("]");
    }
    if (tokens.accept("=")) parseInitialiser(tokens, declaration);
    if (unsized) variable.bytes = variable.initial.size();
    if (variable.initial.size() > variable.bytes) tokens.fail("the end of a shorter initialiser");
    variable.dynamic = unsized && variable.space == Space::Shared;
    return declaration;
}

}  // namespace

Declaration parseParameter(TokenReader& tokens) {
    return parseDeclarator(tokens, parseQualifiers(tokens));
}

void parseDeclarations(TokenReader& tokens, ByName<Declaration>& into) {
    const Declaration common = parseQualifiers(tokens);
    do {
        Declaration declaration = parseDeclarator(tokens, common);
        // No name ends in '<', so %r<5> cannot clash with a plain %r.
        const std::string key = declaration.variable.name + (declaration.registerCount != 0 ? "<" : "");
        into[key] = std::move(declaration);
    } while (tokens.accept(","));
    tokens.expect(";");
}

}  // namespace launchscope::ptx
