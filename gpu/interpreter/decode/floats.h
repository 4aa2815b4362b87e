#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

#include "interpreter/decode/emitter.h"

// Floating-point formats and modifiers, as the GPU treats them.

namespace launchscope::interpreter {

/// The GPU's single-precision arithmetic returns one canonical NaN. Its double-precision arithmetic preserves
/// payloads.
template <class T>
T canonicalizeNan(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return std::bit_cast<float>(std::isnan(value) ? 0x7fffffffU : std::bit_cast<uint32_t>(value));
    } else {
        return value;
    }
}

inline float flushSubnormalToZero(float value) {
    return std::fabs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
}

/// `type` is F16, BF16, F32 or F64, all of which a double holds exactly.
double decodeFloatBits(Type type, uint64_t bits);

/// Rounds in the current floating-point rounding mode.
uint64_t encodeFloatBits(Type type, double value);

/// Like encodeFloatBits(), but canonicalizes NaN as arithmetic instructions do.
uint64_t encodeFloatResult(Type type, double value);

/// Returns the FE_ constant for .rn, .rz, .rm or .rp. The default is FE_TONEAREST.
int acceptRounding(Emitter& emitter);

/// Returns a source register with .ftz applied.
Register getFloatSource(Emitter& emitter, size_t index, Type type);

/// Calls `emitInto` with the result register, and then applies .ftz and .sat to it.
void emitFloatResult(Emitter& emitter, Type type, const std::function<void(Register)>& emitInto);

}  // namespace launchscope::interpreter
