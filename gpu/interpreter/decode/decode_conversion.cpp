#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/floats.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

uint64_t getMaxValue(Type type) {
    return ~uint64_t{0} >> (64 - 8 * getTypeSize(type) + (isSigned(type) ? 1 : 0));
}

int64_t getMinValue(Type type) {
    return isSigned(type) ? static_cast<int64_t>(~getMaxValue(type)) : 0;
}

uint64_t truncateInteger(const Op& op, const Words& inputs) {
    return extendToWord(op.type, inputs[0]);
}

uint64_t clampInteger(const Op& op, const Words& inputs) {
    const uint64_t value = extendToWord(op.sourceType, inputs[0]);
    if (!isSigned(op.sourceType) || value >> 63 == 0) return std::min(value, getMaxValue(op.type));
    return std::max(static_cast<int64_t>(value), getMinValue(op.type));
}

uint64_t convertIntegerToFloat(const Op& op, const Words& inputs) {
    const auto convert = [&](auto value) -> uint64_t {
        // Converting through a double would round a 64-bit integer twice.
        if (op.type == Type::F32) return toWord(static_cast<float>(value));
        return encodeFloatBits(op.type, value == 0 ? 0.0 : static_cast<double>(value));
    };
    const uint64_t value = extendToWord(op.sourceType, inputs[0]);
    return isSigned(op.sourceType) ? convert(static_cast<int64_t>(value)) : convert(value);
}

/// `op.value` is the index of its mode in .rni, .rzi, .rmi, .rpi.
double roundToIntegral(const Op& op, uint64_t bits) {
    const double value = decodeFloatBits(op.sourceType, bits);
    if (op.value == 0) return std::nearbyint(value);
    return op.value == 1 ? std::trunc(value) : op.value == 2 ? std::floor(value) : std::ceil(value);
}

uint64_t convertFloatToInteger(const Op& op, const Words& inputs) {
    const double value = roundToIntegral(op, inputs[0]);
    if (std::isnan(value)) {
        const bool givesZero = op.sourceType != Type::F64 && getTypeSize(op.type) != 8;
        return givesZero ? 0 : extendToWord(op.type, uint64_t{1} << (8 * getTypeSize(op.type) - 1));
    }
    if (value >= static_cast<double>(getMaxValue(op.type))) return getMaxValue(op.type);
    if (value <= static_cast<double>(getMinValue(op.type))) return getMinValue(op.type);
    return value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value);
}

/// The vectorizable form of convertFloatToInteger() for a C++ cast from float to a 32-bit integer.
template <class Integer>
Integer truncateFloat32(float value) {
    using Limits = std::numeric_limits<Integer>;
    const double number = std::isnan(value) ? 0 : value;
    return static_cast<Integer>(std::min<double>(std::max<double>(number, Limits::min()), Limits::max()));
}

uint64_t roundFloatToIntegral(const Op& op, const Words& inputs) {
    return encodeFloatResult(op.type, roundToIntegral(op, inputs[0]));
}

uint64_t convertFloatToFloat(const Op& op, const Words& inputs) {
    return encodeFloatBits(op.type, decodeFloatBits(op.sourceType, inputs[0]));
}

void decodeBetweenIntegers(Emitter& emitter, Type to, Type from) {
    if (emitter.acceptModifier("sat")) {
        emitter.emitOp(clampInteger, emitter.getResult(to), {emitter.getSource(1, from)});
    } else if (getTypeSize(to) < 4) {
        emitter.emitOp(truncateInteger, emitter.getResult(to), {emitter.getExtendedSource(1, from)});
    } else {
        emitter.emitCopy(emitter.getResult(to), emitter.getExtendedSource(1, from), from);
    }
}

/// Returns the handler of a common round-to-nearest conversion, or null.
Handler selectVectorizedConversion(Type to, Type from) {
    if (to == Type::F32 && from == Type::F64) return castLanes<float, double>;
    if (to == Type::F64 && from == Type::F32) return castLanes<double, float>;
    if (to == Type::F32 && from == Type::F32) return castLanes<uint32_t, uint32_t>;
    if (isFloat(from) || getTypeSize(from) == 8 || getTypeSize(to) == 2) return nullptr;
    if (to == Type::F32) return isSigned(from) ? castLanes<float, int32_t> : castLanes<float, uint32_t>;
    return isSigned(from) ? castLanes<double, int32_t> : castLanes<double, uint32_t>;
}

}  // namespace

bool decodeConversion(Emitter& emitter) {
    if (emitter.getOpcode() != "cvt") return false;
    const Type to = emitter.getInstruction().getType(0);
    const Type from = emitter.getInstruction().getType(1);
    for (const Type type : {to, from}) {
        emitter.requireSupported(getTypeSize(type) != 0 && getTypeSize(type) <= 8 && !isPacked(type));
    }
    if (!isFloat(to) && !isFloat(from)) {
        decodeBetweenIntegers(emitter, to, from);
        return true;
    }
    emitter.requireSupported(to != Type::BF16 || isFloat(from) ||
                             getTypeSize(from) < 8);  // It would be rounded twice.
    const Register value =
        isFloat(from) ? getFloatSource(emitter, 1, from) : emitter.getExtendedSource(1, from);
    const auto integralMode =
        isFloat(from) ? emitter.acceptAnyModifier({"rni", "rzi", "rmi", "rpi"}) : std::nullopt;
    if (!isFloat(to)) {
        emitter.acceptModifier("sat");
        if (from == Type::F32 && getTypeSize(to) == 4 && emitter.getInstruction().hasModifier("rzi")) {
            emitter.emitOp(isSigned(to) ? executeVectorized<truncateFloat32<int32_t>>
                                        : executeVectorized<truncateFloat32<uint32_t>>,
                           emitter.getResult(to), {value});
        } else {
            emitter.emitOp(convertFloatToInteger, emitter.getResult(to), {value}).value =
                integralMode.value_or(1);
        }
        return true;
    }
    const int rounding = acceptRounding(emitter);
    const Handler handler = rounding == FE_TONEAREST ? selectVectorizedConversion(to, from) : nullptr;
    emitFloatResult(emitter, to, [&](Register result) {
        if (integralMode) {
            emitter.emitOp(roundFloatToIntegral, result, {value}).value = *integralMode;
        } else if (handler != nullptr) {
            emitter.emitOp(handler, result, {value});
        } else {
            emitter.emitOp(isFloat(from) ? convertFloatToFloat : convertIntegerToFloat, result, {value})
                .rounding = rounding;
        }
    });
    return true;
}

}  // namespace launchscope::interpreter
