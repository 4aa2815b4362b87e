// Integer arithmetic. Sixteen-bit instructions run as 32-bit ones on extended sources.

#include <algorithm>
#include <limits>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

// clang-format off
template <class T> T addWrapping(T a, T b) { return a + b; }
template <class T> T subtractWrapping(T a, T b) { return a - b; }
template <class T> T multiplyLow(T a, T b) { return a * b; }
template <class T> T multiplyAddLow(T a, T b, T c) { return a * b + c; }
template <class Wide, class T> Wide multiplyWide(T a, T b) { return Wide{a} * b; }
template <class T> T selectMinimum(T a, T b) { return a < b ? a : b; }
template <class T> T selectMaximum(T a, T b) { return a < b ? b : a; }
// clang-format on

/// PTX leaves the result of division by zero unspecified. Here it is all ones.
template <class T, bool Remainder>
T divideIntegers(T a, T b) {
    if (b == 0) return ~T{0};
    if (std::is_signed_v<T> && b == ~T{0}) return Remainder ? 0 : Word<T>{0} - toWord(a);
    return Remainder ? a % b : a / b;
}

/// `type` must be signed, or at most 32 bits wide.
int64_t toSignedValue(Type type, uint64_t word) {
    return static_cast<int64_t>(extendToWord(type, word));
}

uint64_t multiplyHigh(const Op& op, const Words& inputs) {
    const uint64_t a = extendToWord(op.type, inputs[0]);
    const uint64_t b = extendToWord(op.type, inputs[1]);
    if (getTypeSize(op.type) < 8) return a * b >> 8 * getTypeSize(op.type);
    constexpr uint64_t kLow = 0xffffffff;
    const uint64_t cross = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
    const uint64_t high =
        (a >> 32) * (b >> 32) + (cross >> 32) + (((a & kLow) * (b >> 32) + (cross & kLow)) >> 32);
    return isSigned(op.type) ? high - (a >> 63) * b - (b >> 63) * a : high;
}

/// `op.value` is the number of low bits to drop.
uint64_t multiply24(const Op& op, const Words& inputs) {
    const auto extendLow24 = [&](uint64_t word) { return toSignedValue(op.type, word << 8) >> 8; };
    return extendLow24(inputs[0]) * extendLow24(inputs[1]) >> op.value;
}

uint64_t addAbsoluteDifference(const Op& op, const Words& inputs) {
    const uint64_t a = extendToWord(op.type, inputs[0]);
    const uint64_t b = extendToWord(op.type, inputs[1]);
    const bool isBelow = isSigned(op.type) ? toSignedValue(op.type, a) < toSignedValue(op.type, b) : a < b;
    return (isBelow ? b - a : a - b) + inputs[2];
}

/// Implements dp4a and dp2a. For dp2a, `op.value` is the index of the first byte of the second source.
template <uint32_t Terms>
uint64_t addDotProduct(const Op& op, const Words& inputs) {
    const Type left = getSizedType(isSigned(op.type) ? Type::S8 : Type::U8, 4 / Terms);
    const Type right = isSigned(op.sourceType) ? Type::S8 : Type::U8;
    uint64_t sum = inputs[2];
    for (uint32_t i = 0; i < Terms; ++i) {
        sum += extendToWord(left, inputs[0] >> 32 / Terms * i) *
               extendToWord(right, inputs[1] >> 8 * (op.value + i));
    }
    return sum;
}

template <int Sign>
uint64_t addSaturating(const Op& op, const Words& inputs) {
    using Limits = std::numeric_limits<int32_t>;
    return std::clamp<int64_t>(toSignedValue(op.type, inputs[0]) + Sign * toSignedValue(op.type, inputs[1]),
                               Limits::min(), Limits::max());
}

template <int Sign, bool CarryOut>
uint64_t addWithCarry(const Op& op, const Words& inputs) {
    const uint64_t sum = inputs[0] + Sign * (inputs[1] + inputs[2]);
    const uint64_t a = Sign > 0 ? inputs[0] : ~inputs[0];
    const uint64_t carries = (a & inputs[1]) | ((a | inputs[1]) & (Sign > 0 ? ~sum : sum));
    return CarryOut ? carries >> (8 * getTypeSize(op.type) - 1) & 1 : sum;
}

Handler selectBySize(Type type, Handler narrow, Handler wide) {
    return getTypeSize(type) == 8 ? wide : narrow;
}

/// Adds or subtracts as add, sub and mad do, with their carrying and saturating forms.
template <int Sign>
void emitSum(Emitter& emitter, Type type, Register a, Register b) {
    const bool carriesIn = emitter.getOpcode().ends_with('c');
    const bool carriesOut = emitter.acceptModifier("cc");
    const Register destination = emitter.getResult(type);
    if (carriesIn || carriesOut) {
        const Register carry = carriesIn ? emitter.getCarryFlag() : Register{};
        const Register sum =
            emitter.emitToTemporary(addWithCarry<Sign, false>, destination.storage, {a, b, carry});
        if (carriesOut) emitter.emitOp(addWithCarry<Sign, true>, emitter.getCarryFlag(), {a, b, carry});
        emitter.emitCopy(destination, sum);
    } else if (type == Type::S32 && emitter.acceptModifier("sat")) {
        emitter.emitOp(addSaturating<Sign>, destination, {a, b});
    } else if constexpr (Sign > 0) {
        emitter.emitOp(selectBySize(type, executeVectorized<addWrapping<uint32_t>>,
                                    executeVectorized<addWrapping<uint64_t>>),
                       destination, {a, b});
    } else {
        emitter.emitOp(selectBySize(type, executeVectorized<subtractWrapping<uint32_t>>,
                                    executeVectorized<subtractWrapping<uint64_t>>),
                       destination, {a, b});
    }
}

void decodeProduct(Emitter& emitter, Type type) {
    const bool adds = emitter.getOpcode().starts_with("mad");
    const bool high = emitter.acceptModifier("hi");
    const bool wide = emitter.acceptModifier("wide");
    emitter.requireSupported((emitter.acceptModifier("lo") || high || wide) &&
                             (!wide || getTypeSize(type) < 8));
    const Type resultType =
        wide ? getSizedType(isSigned(type) ? Type::S8 : Type::U8, 2 * getTypeSize(type)) : type;
    const Register a = emitter.getExtendedSource(1, type);
    const Register b = emitter.getExtendedSource(2, type);
    if (emitter.getOpcode() == "mad" && !high && !wide && !emitter.getInstruction().hasModifier("cc")) {
        emitter.emitOp(selectBySize(type, executeVectorized<multiplyAddLow<uint32_t>>,
                                    executeVectorized<multiplyAddLow<uint64_t>>),
                       emitter.getResult(type), {a, b, emitter.getSource(3, type)});
        return;
    }
    const Register product =
        adds ? emitter.allocateTemporary(getStorage(resultType)) : emitter.getResult(resultType);
    if (emitter.getOpcode().ends_with("24")) {
        emitter.emitOp(multiply24, product, {a, b}).value = high ? 16 : 0;
    } else if (high) {
        emitter.emitOp(multiplyHigh, product, {a, b});
    } else if (wide && getTypeSize(type) == 4) {
        emitter.emitOp(isSigned(type) ? executeVectorized<multiplyWide<int64_t, int32_t>>
                                      : executeVectorized<multiplyWide<uint64_t, uint32_t>>,
                       product, {a, b});
    } else {
        emitter.emitOp(selectBySize(type, executeVectorized<multiplyLow<uint32_t>>,
                                    executeVectorized<multiplyLow<uint64_t>>),
                       product, {a, b});
    }
    if (adds) emitSum<1>(emitter, resultType, product, emitter.getSource(3, resultType));
}

template <class T>
Handler selectSignAwareHandler(std::string_view opcode) {
    if (opcode == "min") return executeVectorized<selectMinimum<T>>;
    if (opcode == "max") return executeVectorized<selectMaximum<T>>;
    if (opcode == "div") return executeVectorized<divideIntegers<T, false>>;
    return opcode == "rem" ? executeVectorized<divideIntegers<T, true>> : nullptr;
}

Handler selectSignAwareHandler(std::string_view opcode, Type type) {
    return isSigned(type) ? selectBySize(type, selectSignAwareHandler<int32_t>(opcode),
                                         selectSignAwareHandler<int64_t>(opcode))
                          : selectBySize(type, selectSignAwareHandler<uint32_t>(opcode),
                                         selectSignAwareHandler<uint64_t>(opcode));
}

}  // namespace

bool decodeInteger(Emitter& emitter) {
    const std::string& opcode = emitter.getOpcode();
    const Type type = emitter.getInstruction().getType();
    if (getTypeSize(type) < 2 || getTypeSize(type) > 8 || isFloat(type)) return false;
    const auto emitTernaryOp = [&](ScalarHandler scalar) -> Op& {
        return emitter.emitOp(
            scalar, emitter.getResult(type),
            {emitter.getSource(1, type), emitter.getSource(2, type), emitter.getSource(3, type)});
    };
    if (opcode == "add" || opcode == "addc") {
        emitSum<1>(emitter, type, emitter.getSource(1, type), emitter.getSource(2, type));
    } else if (opcode == "sub" || opcode == "subc") {
        emitSum<-1>(emitter, type, emitter.getSource(1, type), emitter.getSource(2, type));
    } else if (opcode == "neg") {
        emitSum<-1>(emitter, type, {}, emitter.getSource(1, type));
    } else if (opcode == "mul" || opcode == "mul24" || opcode == "mad" || opcode == "madc" ||
               opcode == "mad24") {
        decodeProduct(emitter, type);
    } else if (const Handler handler = selectSignAwareHandler(opcode, type)) {
        emitter.emitOp(handler, emitter.getResult(type),
                       {emitter.getExtendedSource(1, type), emitter.getExtendedSource(2, type)});
    } else if (opcode == "abs") {
        emitter.emitOp(addAbsoluteDifference, emitter.getResult(type), {emitter.getSource(1, type)});
    } else if (opcode == "sad") {
        emitTernaryOp(addAbsoluteDifference);
    } else if (opcode == "dp4a") {
        emitTernaryOp(addDotProduct<4>);
    } else if (opcode == "dp2a") {
        emitTernaryOp(addDotProduct<2>).value = 2 * emitter.acceptAnyModifier({"lo", "hi"}).value_or(0);
    } else {
        return false;
    }
    return true;
}

}  // namespace launchscope::interpreter
