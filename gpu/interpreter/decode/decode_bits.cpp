// Logic, shifts and bit fields.

#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

template <class Logic, class T>
T applyBitwise(T a, T b) {
    return Logic{}(a, b);
}

template <class Logic>
Handler selectLogicHandler(Storage storage) {
    if (storage == Storage::Predicate) return executePredicateLogic<Logic>;
    return storage == Storage::Wide ? executeVectorized<applyBitwise<Logic, uint64_t>>
                                    : executeVectorized<applyBitwise<Logic, uint32_t>>;
}

template <class T>
T shiftLeft(T value, uint32_t amount) {
    return amount < 8 * sizeof(T) ? value << amount : 0;
}

template <class T>
T shiftRight(T value, uint32_t amount) {
    constexpr uint32_t kMaxShift = 8 * sizeof(T) - 1;
    return std::is_signed_v<T> || amount <= kMaxShift ? value >> (amount < kMaxShift ? amount : kMaxShift)
                                                      : 0;
}

Handler selectShiftHandler(bool left, Type type) {
    const bool wide = getTypeSize(type) == 8;
    if (left) return wide ? executeVectorized<shiftLeft<uint64_t>> : executeVectorized<shiftLeft<uint32_t>>;
    if (isSigned(type))
        return wide ? executeVectorized<shiftRight<int64_t>> : executeVectorized<shiftRight<int32_t>>;
    return wide ? executeVectorized<shiftRight<uint64_t>> : executeVectorized<shiftRight<uint32_t>>;
}

uint64_t getBitWidth(const Op& op) {
    return 8 * getTypeSize(op.type);
}

uint64_t makeLowBitMask(uint64_t count) {
    return shiftLeft<uint64_t>(1, count) - 1;
}

uint64_t countOnes(const Op& /*op*/, const Words& inputs) {
    return std::popcount(inputs[0]);
}

uint64_t countLeadingZeros(const Op& op, const Words& inputs) {
    return getBitWidth(op) - std::bit_width(inputs[0]);
}

uint64_t reverseBits(const Op& op, const Words& inputs) {
    uint64_t reversed = 0;
    for (uint64_t i = 0; i < getBitWidth(op); ++i) reversed = reversed << 1 | (inputs[0] >> i & 1);
    return reversed;
}

/// `op.value` is 1 for .shiftamt.
uint64_t findHighestBit(const Op& op, const Words& inputs) {
    uint64_t bits = extendToWord(op.type, inputs[0]);
    if (isSigned(op.type) && bits >> 63 != 0) bits = ~bits;
    if (bits == 0) return ~uint64_t{0};
    return op.value != 0 ? getBitWidth(op) - std::bit_width(bits) : std::bit_width(bits) - 1;
}

uint64_t extractField(const Op& op, const Words& inputs) {
    const uint64_t position = inputs[1] & 0xff;
    const uint64_t length = inputs[2] & 0xff;
    const uint64_t fieldMask =
        makeLowBitMask(std::min(length, getBitWidth(op) - std::min(position, getBitWidth(op))));
    const bool negative = isSigned(op.type) && length != 0 &&
                          (inputs[0] >> std::min(position + length - 1, getBitWidth(op) - 1) & 1) != 0;
    return (shiftRight(inputs[0], position) & fieldMask) | (negative ? ~fieldMask : 0);
}

uint64_t insertField(const Op& /*op*/, const Words& inputs) {
    const uint64_t field = shiftLeft(makeLowBitMask(inputs[3] & 0xff), inputs[2] & 0xff);
    return (inputs[1] & ~field) | (shiftLeft(inputs[0], inputs[2] & 0xff) & field);
}

uint64_t permuteBytes(const Op& /*op*/, const Words& inputs) {
    uint64_t permuted = 0;
    for (uint32_t i = 0; i < 4; ++i) {
        const uint64_t selector = inputs[2] >> 4 * i;
        const uint64_t byte = (inputs[1] << 32 | inputs[0]) >> 8 * (selector & 7) & 0xff;
        permuted |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return permuted;
}

/// `op.value` is 1 for .clamp.
uint64_t limitBitCount(const Op& op, uint64_t requested) {
    return op.value != 0 ? std::min<uint64_t>(requested, 32) : requested & 31;
}

template <bool Left>
uint64_t computeFunnelShift(const Op& op, const Words& inputs) {
    const uint64_t amount = limitBitCount(op, inputs[2]);
    return (inputs[1] << 32 | inputs[0]) >> (Left ? 32 - amount : amount);
}

uint64_t isZero(const Op& /*op*/, const Words& inputs) {
    return inputs[0] == 0 ? 1 : 0;
}

uint64_t computeBitMask(const Op& op, const Words& inputs) {
    return makeLowBitMask(limitBitCount(op, inputs[1])) << limitBitCount(op, inputs[0]);
}

uint64_t extendLowBits(const Op& op, const Words& inputs) {
    return extractField(op, {inputs[0], 0, limitBitCount(op, inputs[1])});
}

uint64_t findNthSetBit(const Op& /*op*/, const Words& inputs) {
    const int64_t offset = static_cast<int32_t>(inputs[2]);
    int64_t remaining = std::abs(offset);
    for (uint64_t position = inputs[1]; position < 32; position += offset < 0 ? -1 : 1) {
        if ((inputs[0] >> position & 1) != 0 && --remaining <= 0) return position;
        if (offset == 0) break;
    }
    return ~uint64_t{0};
}

uint64_t lookUpLogic(const Op& /*op*/, const Words& inputs) {
    uint64_t bits = 0;
    for (uint32_t row = 0; row < 8; ++row) {
        const auto getTerm = [&](uint32_t i) { return (row >> (2 - i) & 1) != 0 ? inputs[i] : ~inputs[i]; };
        if ((inputs[3] >> row & 1) != 0) bits |= getTerm(0) & getTerm(1) & getTerm(2);
    }
    return bits;
}

struct BitInstruction {
    ScalarHandler scalar;
    size_t typedSourceCount;  ///< Later sources are 32 bits wide.
    size_t sourceCount;
    bool hasCountResult = false;  ///< Its result is 32 bits wide, whatever the type.
};

bool decodeBitField(Emitter& emitter, Type type) {
    static const std::map<std::string_view, BitInstruction> kInstructions = {
        {"popc", {countOnes, 1, 1, true}},
        {"clz", {countLeadingZeros, 1, 1, true}},
        {"brev", {reverseBits, 1, 1}},
        {"bfind", {findHighestBit, 1, 1, true}},
        {"bfe", {extractField, 1, 3}},
        {"bfi", {insertField, 2, 4}},
        {"prmt", {permuteBytes, 3, 3}},
        {"lop3", {lookUpLogic, 4, 4}},
        {"shf", {computeFunnelShift<false>, 3, 3}},
        {"cnot", {isZero, 1, 1}},
        {"bmsk", {computeBitMask, 2, 2}},
        {"szext", {extendLowBits, 1, 2}},
        {"fns", {findNthSetBit, 1, 3}}};
    const auto found = kInstructions.find(emitter.getOpcode());
    if (found == kInstructions.end()) return false;
    const BitInstruction& form = found->second;
    emitter.requireSupported(getTypeSize(type) == 4 || getTypeSize(type) == 8);
    std::array<Register, 4> inputs;
    for (size_t i = 0; i < form.sourceCount; ++i)
        inputs[i] = emitter.getSource(i + 1, i < form.typedSourceCount ? type : Type::U32);
    emitter.acceptAnyModifier({"r", "wrap"});
    emitter
        .emitOp(emitter.acceptModifier("l") ? computeFunnelShift<true> : form.scalar,
                emitter.getResult(form.hasCountResult ? Type::U32 : type),
                {inputs[0], inputs[1], inputs[2], inputs[3]})
        .value = emitter.acceptAnyModifier({"shiftamt", "clamp"}) ? 1 : 0;
    return true;
}

}  // namespace

bool decodeBits(Emitter& emitter) {
    const std::string& opcode = emitter.getOpcode();
    const Type type = emitter.getInstruction().getType();
    const Storage storage = getStorage(type);
    if (opcode == "and" || opcode == "or" || opcode == "xor") {
        const Handler handler = opcode == "and"  ? selectLogicHandler<std::bit_and<>>(storage)
                                : opcode == "or" ? selectLogicHandler<std::bit_or<>>(storage)
                                                 : selectLogicHandler<std::bit_xor<>>(storage);
        emitter.emitOp(handler, emitter.getResult(type),
                       {emitter.getSource(1, type), emitter.getSource(2, type)});
    } else if (opcode == "not") {
        emitter.emitOp(selectLogicHandler<std::bit_xor<>>(storage), emitter.getResult(type),
                       {emitter.getSource(1, type), emitter.getConstant(~uint64_t{0}, storage)});
    } else if (opcode == "shl" || opcode == "shr") {
        emitter.emitOp(selectShiftHandler(opcode == "shl", type), emitter.getResult(type),
                       {emitter.getExtendedSource(1, type), emitter.getSource(2, Type::U32)});
    } else {
        return decodeBitField(emitter, type);
    }
    return true;
}

}  // namespace launchscope::interpreter
