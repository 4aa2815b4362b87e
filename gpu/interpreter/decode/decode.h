#pragma once

#include <string_view>

#include "interpreter/decode/emitter.h"

namespace launchscope::interpreter {

/// Throws Undecodable.
Program decodeKernel(const ptx::Kernel& kernel);

// Each of these emits the current instruction if it is of its family, and returns whether it was.

bool decodeControl(Emitter& emitter);
bool decodeMove(Emitter& emitter);
bool decodeAccess(Emitter& emitter);
bool decodeComparison(Emitter& emitter);
bool decodeConversion(Emitter& emitter);
bool decodeCollective(Emitter& emitter);
bool decodeFloat(Emitter& emitter);
bool decodeBits(Emitter& emitter);
bool decodeInteger(Emitter& emitter);

/// Emits a read of a special register such as %tid.x into the 32-bit `destination`, and returns
/// `destination`.
Register emitSpecialRegisterRead(Emitter& emitter, std::string_view name, Register destination);

/// Returns the update function of the current `atom` or `red` instruction.
ScalarHandler decodeAtomicUpdate(Emitter& emitter);

}  // namespace launchscope::interpreter
