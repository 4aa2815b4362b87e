// The update function of each atomic. inputs[0] is the old value, and the operands follow it.

#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/floats.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

template <class Function>
uint64_t updateWith(const Op& /*op*/, const Words& inputs) {
    return Function{}(inputs[0], inputs[1]);
}

template <bool IsMaximum>
uint64_t updateToExtreme(const Op& op, const Words& inputs) {
    const uint64_t flip = isSigned(op.type) ? uint64_t{1} << 63 : 0;
    const bool oldIsLower =
        (extendToWord(op.type, inputs[0]) ^ flip) < (extendToWord(op.type, inputs[1]) ^ flip);
    return oldIsLower == IsMaximum ? inputs[1] : inputs[0];
}

uint64_t updateByIncrement(const Op& /*op*/, const Words& inputs) {
    return inputs[0] >= inputs[1] ? 0 : inputs[0] + 1;
}

uint64_t updateByDecrement(const Op& /*op*/, const Words& inputs) {
    return inputs[0] == 0 || inputs[0] > inputs[1] ? inputs[1] : inputs[0] - 1;
}

uint64_t updateByExchange(const Op& /*op*/, const Words& inputs) {
    return inputs[1];
}

uint64_t updateIfEqual(const Op& op, const Words& inputs) {
    return inputs[0] == extendToWord(op.type, inputs[1]) ? inputs[2] : inputs[0];
}

/// `op.value` is 1 in shared memory. The GPU flushes subnormals only in global memory.
uint64_t updateByFloat32Sum(const Op& op, const Words& inputs) {
    const auto flushIfGlobal = [&](float value) {
        return op.value != 0 ? value : flushSubnormalToZero(value);
    };
    return toWord(canonicalizeNan(flushIfGlobal(flushIfGlobal(fromWord<float>(inputs[0])) +
                                                flushIfGlobal(fromWord<float>(inputs[1])))));
}

uint64_t updateByFloatSum(const Op& op, const Words& inputs) {
    return encodeFloatBits(op.type,
                           decodeFloatBits(op.type, inputs[0]) + decodeFloatBits(op.type, inputs[1]));
}

}  // namespace

ScalarHandler decodeAtomicUpdate(Emitter& emitter) {
    const Type type = emitter.getInstruction().getType();
    if (isFloat(type)) {
        emitter.acceptModifier("noftz");
        emitter.requireSupported(emitter.acceptModifier("add") && !isPacked(type));
        return type == Type::F32 ? updateByFloat32Sum : updateByFloatSum;
    }
    constexpr ScalarHandler kUpdates[] = {updateWith<std::plus<>>,   updateWith<std::bit_and<>>,
                                          updateWith<std::bit_or<>>, updateWith<std::bit_xor<>>,
                                          updateToExtreme<false>,    updateToExtreme<true>,
                                          updateByIncrement,         updateByDecrement,
                                          updateByExchange,          updateIfEqual};
    const auto update =
        emitter.acceptAnyModifier({"add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"});
    emitter.requireSupported(update.has_value());
    return kUpdates[*update];
}

}  // namespace launchscope::interpreter
