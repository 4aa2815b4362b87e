#pragma once

#include <chrono>
#include <stop_token>

#include "compiler/nvrtc.h"

// NVRTC aborts when it runs out of memory, and a short source can make it take any amount of time and memory.
// A user's source is therefore compiled in a helper process.

namespace launchscope::compile {

constexpr std::chrono::milliseconds kCompileTimeout{15'000};

/// Every main() that may compile a user's source calls this first. It returns unless this process is the
/// helper.
void runIfCompilerHelper(int argc, char** argv);

/// Starts the helper, so that it loads NVRTC while the caller prepares the source. Throws InputError.
void startCompilerHelper();

// These throw the same errors as their counterparts in nvrtc.h, InputError after a crash or a timeout, and
// Cancelled.

Ptx compileInSubprocess(const Source& source, const std::stop_token& stop,
                        std::chrono::milliseconds timeout = kCompileTimeout);

KernelResources queryResourcesInSubprocess(const Source& source, int architecture,
                                           const std::stop_token& stop);

}  // namespace launchscope::compile
