#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ptx/instruction.h"

namespace launchscope::cuda {

/// Returns the functions of cuda/device/`name`.cu, as PTX that can be inserted into another module.
std::string getDeviceFunctions(std::string_view name);

/// Returns the inlined equivalent of `call (result), function, (arguments)`, in its own scope. The assembler
/// does not inline by itself. `functions` comes from getDeviceFunctions(). Each argument must have the width
/// that the function loads it with.
std::string inlineCall(std::string_view functions, std::string_view function, std::string_view result,
                       const std::vector<std::string>& arguments);

inline bool isKernelExit(const ptx::Instruction& instruction) {
    return instruction.opcode == "ret" || instruction.opcode == "exit";
}

}  // namespace launchscope::cuda
