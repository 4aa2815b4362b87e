#include "interpreter/decode/floats.h"

#include <algorithm>

#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

/// The parameters of half or bfloat16.
struct Float16Format {
    int fractionBits;
    int bias;

    explicit Float16Format(Type type)
        : fractionBits(type == Type::F16 ? 10 : 7), bias(type == Type::F16 ? 15 : 127) {}
    uint64_t getInfinityBits() const { return uint64_t{0x7fff} >> fractionBits << fractionBits; }
};

constexpr uint64_t kFloat16SignBit = 0x8000;
constexpr uint64_t kFloat16Nan = 0x7fff;

uint64_t encodeFloat16Magnitude(Float16Format format, double value) {
    if (std::isinf(value)) return format.getInfinityBits();
    if (value == 0) return 0;
    const int exponent = std::max(std::ilogb(value), 1 - format.bias);
    const double units = std::fabs(std::nearbyint(std::ldexp(value, format.fractionBits - exponent)));
    const uint64_t bits = (static_cast<uint64_t>(exponent + format.bias - 1) << format.fractionBits) +
                          static_cast<uint64_t>(units);
    if (bits < format.getInfinityBits()) return bits;
    const int mode = std::fegetround();
    const bool roundsToInfinity = mode == FE_TONEAREST || mode == (value > 0 ? FE_UPWARD : FE_DOWNWARD);
    return roundsToInfinity ? format.getInfinityBits() : format.getInfinityBits() - 1;
}

template <class T>
T saturateFloat(T value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

uint64_t saturateHalves(const Op& /*op*/, const Words& inputs) {
    const auto saturateHalf = [&](uint32_t shift) {
        return encodeFloatBits(Type::F16, saturateFloat(decodeFloatBits(Type::F16, inputs[0] >> shift)))
               << shift;
    };
    return saturateHalf(0) | saturateHalf(16);
}

}  // namespace

double decodeFloatBits(Type type, uint64_t bits) {
    if (type == Type::F64) return fromWord<double>(bits);
    if (type == Type::F32) return fromWord<float>(bits);
    const Float16Format format(type);
    const uint64_t magnitude = bits & kFloat16Nan;
    const int exponent = std::max(static_cast<int>(magnitude >> format.fractionBits), 1);
    const uint64_t units = magnitude - (static_cast<uint64_t>(exponent - 1) << format.fractionBits);
    if (magnitude > format.getInfinityBits()) return canonicalizeNan(std::numeric_limits<float>::quiet_NaN());
    const double value =
        magnitude == format.getInfinityBits()
            ? std::numeric_limits<double>::infinity()
            : std::ldexp(static_cast<double>(units), exponent - format.bias - format.fractionBits);
    return (bits & kFloat16SignBit) != 0 ? -value : value;
}

uint64_t encodeFloatBits(Type type, double value) {
    if (type == Type::F64) return toWord(value);
    if (type == Type::F32) return toWord(static_cast<float>(value));
    if (std::isnan(value)) return kFloat16Nan;
    return (std::signbit(value) ? kFloat16SignBit : 0) | encodeFloat16Magnitude(Float16Format(type), value);
}

uint64_t encodeFloatResult(Type type, double value) {
    return type == Type::F32 ? toWord(canonicalizeNan(static_cast<float>(value)))
                             : encodeFloatBits(type, value);
}

int acceptRounding(Emitter& emitter) {
    constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    return kModes[emitter.acceptAnyModifier({"rn", "rz", "rm", "rp"}).value_or(0)];
}

Register getFloatSource(Emitter& emitter, size_t index, Type type) {
    const Register unflushed = emitter.getSource(index, type);
    if (type != Type::F32 || !emitter.acceptModifier("ftz")) return unflushed;
    return emitter.emitToTemporary(executeVectorized<flushSubnormalToZero>, Storage::Narrow, {unflushed});
}

void emitFloatResult(Emitter& emitter, Type type, const std::function<void(Register)>& emitInto) {
    const Register destination = emitter.getResult(type);
    emitInto(destination);
    if (type == Type::F32 && emitter.acceptModifier("ftz"))
        emitter.emitOp(executeVectorized<flushSubnormalToZero>, destination, {destination});
    if ((type == Type::F16 || type == Type::F16x2) && emitter.acceptModifier("sat"))
        emitter.emitOp(saturateHalves, destination, {destination});
    if (getTypeSize(type) == 2 || isPacked(type) || !emitter.acceptModifier("sat")) return;
    emitter.emitOp(type == Type::F32 ? executeVectorized<saturateFloat<float>>
                                     : executeVectorized<saturateFloat<double>>,
                   destination, {destination});
}

}  // namespace launchscope::interpreter
