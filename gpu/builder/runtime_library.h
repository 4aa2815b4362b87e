#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "builder/toolchain.h"

namespace launchscope::builder {

/// Returns the object file of gpu/runtime, which is compiled unless the disk cache has it. Throws InputError
/// and Cancelled.
std::string getRuntimeObject(const Toolchain& toolchain, bool isSandboxDisabled, const std::stop_token& stop);

/// Returns the linker's --wrap option for each __wrap_ function that the runtime defines.
std::vector<std::string> listWrapOptions();

/// Returns C++ source that forwards each CUDA function in `undefinedSymbols` to the engine.
/// `undefinedSymbols` is the output of `nm --undefined-only --portability`.
std::string generateForwardingStubs(const std::string& undefinedSymbols);

}  // namespace launchscope::builder
