#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launchscope::ptx {

// clang-format off
enum class Type : uint8_t {
    None, Pred,
    B8, B16, B32, B64, B128,
    U8, U16, U32, U64,
    S8, S16, S32, S64,
    F16, F16x2, BF16, BF16x2, F32, F64,
};
// clang-format on

/// `name` has no leading dot, as in "u32".
std::optional<Type> parseType(std::string_view name);
std::string_view getTypeName(Type type);

/// Returns the size in bytes, or 0 for None and Pred.
uint32_t getTypeSize(Type type);

/// `bytes` is 1, 2, 4 or 8, and `family` is B8, U8 or S8.
Type getSizedType(Type family, uint32_t bytes);

constexpr bool isSigned(Type type) {
    return type >= Type::S8 && type <= Type::S64;
}
constexpr bool isPacked(Type type) {
    return type == Type::F16x2 || type == Type::BF16x2;
}
constexpr bool isFloat(Type type) {
    return type >= Type::F16;
}

enum class Space : uint8_t { Generic, Global, Shared, Local, Constant, Param };

std::optional<Space> parseSpace(std::string_view name);

/// Returns an empty string for Generic.
std::string_view getSpaceName(Space space);

struct Operand {
    enum class Kind : uint8_t {
        Register,   ///< Kernel::registers[index]
        Immediate,  ///< `value`
        Special,    ///< `name`, such as "%tid.x"
        Variable,   ///< The address of Kernel::variables[index], plus `value`
        Parameter,  ///< The address of Kernel::parameters[index], plus `value`
        Label,      ///< Kernel::instructions[index]
        Sink,       ///< _
        Vector,     ///< {parts}
        Pair,       ///< parts[0]|parts[1]
        Address,    ///< [parts[0] + value]. A texture's coordinates are further parts.
        List,       ///< (parts), of a call. Not in a Kernel.
        Name,       ///< `name` plus `value`, unresolved. Not in a Kernel.
    };

    Kind kind = Kind::Sink;
    uint32_t index = 0;
    int64_t value = 0;
    Type literal = Type::None;  ///< F32 or F64 where an immediate's value holds the bits of a float.
    bool negated = false;       ///< !predicate
    std::string name;
    std::vector<Operand> parts;

    static Operand makeRegister(uint32_t number) { return {.kind = Kind::Register, .index = number}; }
    static Operand makeInteger(int64_t number) { return {.kind = Kind::Immediate, .value = number}; }

    /// Returns the bits of an immediate, converted for an instruction of `type`.
    uint64_t getBitsAs(Type type) const;

    /// Returns the parts of a vector or a pair, or else the operand itself.
    std::vector<Operand> getElements() const;
};

/// Calls `visit` on `operand` and, recursively, on its parts.
template <class AnyOperand, class Visit>
void forEachOperand(AnyOperand& operand, Visit&& visit) {
    visit(operand);
    for (auto& part : operand.parts) forEachOperand(part, visit);
}

/// `printf result, format, arguments`: a 32-bit register, then two 64-bit ones with generic addresses.
constexpr std::string_view kPrintf = "printf";

/// `assertfail condition, file, line, function, characterSize`: `line` is a 32-bit register, and the others
/// are 64-bit.
constexpr std::string_view kAssertFail = "assertfail";

struct Instruction {
    std::string opcode;                  ///< "ld"
    std::vector<std::string> modifiers;  ///< In order and without dots: "global", "v4", "f32"
    std::vector<Operand> operands;
    std::optional<Operand> guard;
    int line = 0;        ///< In the main source file, or 0.
    std::string reason;  ///< The message of a trap that replaces a too deep call.

    bool hasModifier(std::string_view modifier) const;
    Space getSpace() const;

    /// Returns the type modifier at `position`. For cvt, 0 is the result's type and 1 is the source's.
    Type getType(size_t position = 0) const;

    /// Returns 4 for .v4, and 1 for a scalar.
    uint32_t getVectorSize() const;

    /// Returns the opcode with its modifiers, such as "ld.global.v4.f32".
    std::string getFullOpcode() const;

    /// Whether the first operand is a result.
    bool hasResult() const;

    /// Returns the first operand in square brackets, or null.
    const Operand* getAddress() const;
};

}  // namespace launchscope::ptx
