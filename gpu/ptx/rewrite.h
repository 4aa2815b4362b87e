#pragma once

#include <functional>
#include <vector>

#include "ptx/kernel.h"

namespace launchscope::ptx {

Operand addRegister(Kernel& kernel, Type type);

/// Turns an access to the parameter space into one to local memory.
void makeLocal(Instruction& access);

/// Replaces each instruction with the result of `expand`. Labels then refer to the first replacement.
void rewriteInstructions(Kernel& kernel, const std::function<std::vector<Instruction>(Instruction)>& expand);

/// Sets the index of every operand of `kind` to `newIndex[index]`.
void renumberOperands(Kernel& kernel, Operand::Kind kind, const std::vector<uint32_t>& newIndex);

}  // namespace launchscope::ptx
