// Floating-point arithmetic. An approximate instruction returns the value nearest to the exact result, which
// is within PTX's error bounds.

#include "interpreter/decode/decode.h"
#include "interpreter/decode/floats.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

// clang-format off
template <class T> T addFloats(T a, T b, T /*c*/) { return canonicalizeNan(a + b); }
template <class T> T subtractFloats(T a, T b, T /*c*/) { return canonicalizeNan(a - b); }
template <class T> T multiplyFloats(T a, T b, T /*c*/) { return canonicalizeNan(a * b); }
template <class T> T divideFloats(T a, T b, T /*c*/) { return canonicalizeNan(a / b); }
float divideApproximately(float a, float b, float /*c*/) {
    return canonicalizeNan(std::fabs(b) > 0x1p126F ? a * std::copysign(0.F, b) : a / b);
}
template <class T> T fuseMultiplyAdd(T a, T b, T c) { return canonicalizeNan(std::fma(a, b, c)); }
template <class T> T negateFloat(T a, T /*b*/, T /*c*/) { return canonicalizeNan(-a); }
template <class T> T computeAbsolute(T a, T /*b*/, T /*c*/) {
    return canonicalizeNan(std::isnan(a) ? a : std::fabs(a));
}
template <class T> T copyFloatSign(T a, T b, T /*c*/) { return std::copysign(b, a); }
template <class T> T computeReciprocal(T a, T /*b*/, T /*c*/) { return canonicalizeNan(1 / a); }
template <class T> T computeSquareRoot(T a, T /*b*/, T /*c*/) { return canonicalizeNan(std::sqrt(a)); }
// clang-format on

/// Returns the other operand if one is NaN, and orders -0 below +0.
template <class T, bool IsMaximum>
T selectFloatExtreme(T a, T b, T /*c*/) {
    const bool aIsLower = a < b || (a == b && std::signbit(a));
    return canonicalizeNan(std::isnan(b) || (!std::isnan(a) && aIsLower != IsMaximum) ? a : b);
}

template <auto Function>
uint64_t applyToFloat32(const Op& /*op*/, const Words& inputs) {
    return toWord(
        Function(fromWord<float>(inputs[0]), fromWord<float>(inputs[1]), fromWord<float>(inputs[2])));
}

/// Also handles 16-bit formats and their packed pairs. A double is wide enough that double rounding is
/// harmless, except for the fused multiply-add of bfloat16.
template <auto Function>
uint64_t applyInFloat64(const Op& op, const Words& inputs) {
    const auto computePart = [&](Type type, uint32_t shift) {
        const auto getInput = [&](size_t i) { return decodeFloatBits(type, inputs[i] >> shift); };
        return encodeFloatResult(type, Function(getInput(0), getInput(1), getInput(2))) << shift;
    };
    if (!isPacked(op.type)) return computePart(op.type, 0);
    const Type half = op.type == Type::F16x2 ? Type::F16 : Type::BF16;
    return computePart(half, 0) | computePart(half, 16);
}

struct FloatInstruction {
    size_t sourceCount;
    ScalarHandler generalScalar;
    ScalarHandler float32Scalar = nullptr;  ///< For F32 with directed rounding.
    Handler float32Handler = nullptr;
    Handler float64Handler = nullptr;
};

template <auto Single, auto Double>
constexpr FloatInstruction makeExactInstruction(size_t sourceCount) {
    return {sourceCount, applyInFloat64<Double>, applyToFloat32<Single>, executeVectorized<Single>,
            executeVectorized<Double>};
}

// clang-format off
double approximateExp2(double a, double /*b*/, double /*c*/) { return std::exp2(a); }
double approximateLog2(double a, double /*b*/, double /*c*/) { return std::log2(a); }
double approximateSin(double a, double /*b*/, double /*c*/) { return std::sin(a); }
double approximateCos(double a, double /*b*/, double /*c*/) { return std::cos(a); }
double approximateTanh(double a, double /*b*/, double /*c*/) { return std::tanh(a); }
double approximateInverseRoot(double a, double /*b*/, double /*c*/) { return 1 / std::sqrt(a); }
// clang-format on

/// The two double-precision approximations that flush subnormals read and write only a double's upper word.
template <auto Function>
uint64_t applyToUpperWord(const Op& /*op*/, const Words& inputs) {
    constexpr uint64_t kUpper = ~uint64_t{0} << 32;
    const auto flushSubnormal = [](double value) {
        return std::fpclassify(value) == FP_SUBNORMAL ? value * 0 : value;
    };
    const double value = flushSubnormal(Function(flushSubnormal(fromWord<double>(inputs[0] & kUpper)), 0, 0));
    return (std::isnan(value) ? ~uint64_t{0} >> 1 : toWord(value) + (uint64_t{1} << 31)) & kUpper;
}

/// Returns null if .approx does not change what the interpreter computes for `instruction`.
const FloatInstruction* findApproximateForm(const ptx::Instruction& instruction) {
    // div.approx multiplies by the divisor's reciprocal, which is zero where it would be subnormal.
    static constexpr FloatInstruction kFastDivision =
        makeExactInstruction<divideApproximately, divideFloats<double>>(2);
    static constexpr FloatInstruction kReciprocal{1, applyToUpperWord<computeReciprocal<double>>};
    static constexpr FloatInstruction kInverseRoot{1, applyToUpperWord<approximateInverseRoot>};
    if (!instruction.hasModifier("approx")) return nullptr;
    if (instruction.opcode == "div") return &kFastDivision;
    if (instruction.getType() != Type::F64 || !instruction.hasModifier("ftz")) return nullptr;
    return instruction.opcode == "rcp"     ? &kReciprocal
           : instruction.opcode == "rsqrt" ? &kInverseRoot
                                           : nullptr;
}

const FloatInstruction* findFloatInstruction(std::string_view opcode) {
    static const std::map<std::string_view, FloatInstruction> kInstructions = {
        {"add", makeExactInstruction<addFloats<float>, addFloats<double>>(2)},
        {"sub", makeExactInstruction<subtractFloats<float>, subtractFloats<double>>(2)},
        {"mul", makeExactInstruction<multiplyFloats<float>, multiplyFloats<double>>(2)},
        {"div", makeExactInstruction<divideFloats<float>, divideFloats<double>>(2)},
        {"fma", makeExactInstruction<fuseMultiplyAdd<float>, fuseMultiplyAdd<double>>(3)},
        {"mad", makeExactInstruction<fuseMultiplyAdd<float>, fuseMultiplyAdd<double>>(3)},
        {"neg", makeExactInstruction<negateFloat<float>, negateFloat<double>>(1)},
        {"abs", makeExactInstruction<computeAbsolute<float>, computeAbsolute<double>>(1)},
        {"copysign", makeExactInstruction<copyFloatSign<float>, copyFloatSign<double>>(2)},
        {"rcp", makeExactInstruction<computeReciprocal<float>, computeReciprocal<double>>(1)},
        {"sqrt", makeExactInstruction<computeSquareRoot<float>, computeSquareRoot<double>>(1)},
        {"min", makeExactInstruction<selectFloatExtreme<float, false>, selectFloatExtreme<double, false>>(2)},
        {"max", makeExactInstruction<selectFloatExtreme<float, true>, selectFloatExtreme<double, true>>(2)},
        {"ex2", {1, applyInFloat64<approximateExp2>}},
        {"lg2", {1, applyInFloat64<approximateLog2>}},
        {"sin", {1, applyInFloat64<approximateSin>}},
        {"cos", {1, applyInFloat64<approximateCos>}},
        {"tanh", {1, applyInFloat64<approximateTanh>}},
        {"rsqrt", {1, applyInFloat64<approximateInverseRoot>}}};
    const auto found = kInstructions.find(opcode);
    return found == kInstructions.end() ? nullptr : &found->second;
}

}  // namespace

bool decodeFloat(Emitter& emitter) {
    const Type type = emitter.getInstruction().getType();
    const FloatInstruction* form = findApproximateForm(emitter.getInstruction());
    if (form == nullptr) form = findFloatInstruction(emitter.getOpcode());
    if (!isFloat(type) || form == nullptr) return false;
    // The newest GPUs have forms with a further source, or with a second type.
    emitter.requireSupported(emitter.getInstruction().operands.size() == form->sourceCount + 1 &&
                             emitter.getInstruction().getType(1) == Type::None);
    emitter.requireSupported(form->sourceCount < 3 || (type != Type::BF16 && type != Type::BF16x2));
    if (emitter.acceptAnyModifier({"approx", "full"}) && type == Type::F64) emitter.acceptModifier("ftz");
    const int rounding = acceptRounding(emitter);
    std::array<Register, 3> inputs;
    for (size_t i = 0; i < form->sourceCount; ++i) inputs[i] = getFloatSource(emitter, i + 1, type);
    const Handler handler = type == Type::F32   ? form->float32Handler
                            : type == Type::F64 ? form->float64Handler
                                                : nullptr;
    const ScalarHandler scalar =
        type == Type::F32 && form->float32Scalar != nullptr ? form->float32Scalar : form->generalScalar;
    emitFloatResult(emitter, type, [&](Register destination) {
        if (handler != nullptr && rounding == FE_TONEAREST) {
            emitter.emitOp(handler, destination, {inputs[0], inputs[1], inputs[2]});
        } else {
            emitter.emitOp(scalar, destination, {inputs[0], inputs[1], inputs[2]}).rounding = rounding;
        }
    });
    return true;
}

}  // namespace launchscope::interpreter
