#include "ptx/instruction.h"

#include <algorithm>
#include <array>
#include <bit>

namespace launchscope::ptx {
namespace {

struct TypeInfo {
    std::string_view name;
    uint32_t bytes;
};

constexpr auto kTypes = std::to_array<TypeInfo>(
    {{"", 0},    {"pred", 0}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8}, {"b128", 16},
     {"u8", 1},  {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2}, {"s32", 4},
     {"s64", 8}, {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f64", 8}});

constexpr auto kSpaces = std::to_array<std::string_view>({"", "global", "shared", "local", "const", "param"});

}  // namespace

std::optional<Type> parseType(std::string_view name) {
    const auto* found = std::ranges::find(kTypes, name, &TypeInfo::name);
    if (name.empty() || found == kTypes.end()) return std::nullopt;
    return static_cast<Type>(found - kTypes.begin());
}

std::string_view getTypeName(Type type) {
    return kTypes.at(static_cast<size_t>(type)).name;
}

uint32_t getTypeSize(Type type) {
    return kTypes.at(static_cast<size_t>(type)).bytes;
}

Type getSizedType(Type family, uint32_t bytes) {
    return static_cast<Type>(static_cast<int>(family) + std::countr_zero(bytes));
}

std::optional<Space> parseSpace(std::string_view name) {
    const auto* found = std::ranges::find(kSpaces, name.substr(0, name.find("::")));
    if (name.empty() || found == kSpaces.end()) return std::nullopt;
    return static_cast<Space>(found - kSpaces.begin());
}

std::string_view getSpaceName(Space space) {
    return kSpaces.at(static_cast<size_t>(space));
}

uint64_t Operand::getBitsAs(Type type) const {
    if (type == Type::F32 && literal == Type::F64) {
        return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
    }
    if (type == Type::F64 && literal == Type::F32) {
        return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(value))});
    }
    return value;
}

std::vector<Operand> Operand::getElements() const {
    return kind == Kind::Vector || kind == Kind::Pair ? parts : std::vector{*this};
}

bool Instruction::hasModifier(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
}

Space Instruction::getSpace() const {
    for (const std::string& modifier : modifiers) {
        if (const auto found = parseSpace(modifier)) return *found;
    }
    return Space::Generic;
}

Type Instruction::getType(size_t position) const {
    for (const std::string& modifier : modifiers) {
        if (const auto found = parseType(modifier); found && position-- == 0) return *found;
    }
    return Type::None;
}

uint32_t Instruction::getVectorSize() const {
    return hasModifier("v2") ? 2 : hasModifier("v4") ? 4 : hasModifier("v8") ? 8 : 1;
}

std::string Instruction::getFullOpcode() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) text += "." + modifier;
    return text;
}

bool Instruction::hasResult() const {
    if (operands.empty() || operands[0].kind == Operand::Kind::Address) return false;
    if (opcode == "bar" || opcode == "barrier") return hasModifier("red");
    return opcode != "bra" && opcode != "nanosleep" && opcode != kAssertFail;
}

const Operand* Instruction::getAddress() const {
    const auto found = std::ranges::find(operands, Operand::Kind::Address, &Operand::kind);
    return found == operands.end() ? nullptr : &*found;
}

}  // namespace launchscope::ptx
