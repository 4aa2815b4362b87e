#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/block_log.h"
#include "execution/execution_result.h"
#include "execution/kernel_invocation.h"
#include "support/task_control.h"

namespace launchscope::interpreter {

struct Options {
    /// If set, only these blocks run, at a cost that does not depend on the buffer sizes. Block indices count
    /// across all segments. Writes are discarded, so every buffer keeps its initial values.
    std::optional<std::vector<uint64_t>> blocks;

    /// Fills ExecutionResult::costs and ExecutionResult::branches.
    bool countCosts = false;

    /// If not empty, only these blocks are counted, and their costs are multiplied by these factors.
    std::map<uint64_t, uint64_t> costWeights;
};

struct UnsupportedInstruction {
    std::string instruction;  ///< "tex.2d.v4.u32.f32"
    int line = 0;
};

/// Returns the first instruction that the interpreter cannot run, if there is one.
std::optional<UnsupportedInstruction> findUnsupportedInstruction(const ptx::Kernel& kernel);

/// Runs a valid launch on all cores. Throws Cancelled, and InputError for a kernel that is unsupported.
ExecutionResult runKernel(const KernelInvocation& invocation, const TaskControl& control,
                          const Options& options = {});

/// Runs one block of a supported kernel alone, on this thread, until it ends or its log is full.
BlockLog logBlock(const KernelInvocation& invocation, uint64_t block);

}  // namespace launchscope::interpreter
