#pragma once

#include <string>
#include <vector>

#include "ptx/kernel.h"

namespace launchscope::ptx {

/// `call (results), callee, (arguments)`
struct Call {
    std::vector<Operand> results;
    std::string callee;
    std::vector<Operand> arguments;
    int line = 0;
};

/// Throws InputError for an indirect call.
Call parseCall(const Instruction& instruction);

/// Appends the pseudo-instruction for a call of vprintf or __assertfail. Throws InputError for any other
/// callee.
void appendSystemCall(Kernel& kernel, const Call& call);

}  // namespace launchscope::ptx
