#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ptx/kernel.h"

namespace launchscope::ptx {

/// Text to splice into a printed kernel. Registers print as %v0, %v1, ... and labels as $at0, $at1, ...
struct PrintHooks {
    std::string prelude;  ///< At module level, before the entry.

    /// Appended to the kernel's parameters, such as ".param .u64 recorder".
    std::vector<std::string> extraParameters;

    /// Declarations and instructions, after the kernel's declarations and before its first instruction.
    std::string entry;

    /// Returns replacement text for an instruction, including its guard. Branches to the instruction go to
    /// the start of that text.
    std::function<std::optional<std::string>(size_t instruction)> replace;
};

/// Returns a module with the kernel as its only entry. It declares vprintf and __assertfail unless their
/// pseudo-instructions are replaced.
std::string print(const Kernel& kernel, const PrintHooks& hooks = {});

/// Includes the guard and the semicolon. A pseudo-instruction prints as a call.
std::string print(const Kernel& kernel, const Instruction& instruction);

std::string print(const Kernel& kernel, const Operand& operand);

/// Returns the guard, such as "@!%v3 ", or an empty string.
std::string printGuard(const Kernel& kernel, const Instruction& instruction);

}  // namespace launchscope::ptx
