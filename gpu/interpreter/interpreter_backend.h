#pragma once

#include "execution/backend.h"

namespace launchscope {

/// Runs every block on the CPU. The costs are those of all blocks or, for a large launch, of a weighted
/// sample.
class InterpreterBackend final : public Backend {
public:
    ExecutionResult execute(const KernelInvocation& invocation, const TaskControl& control,
                            const std::optional<TypedArray>& likelyOutput) override;
};

/// Returns the block indices of sampleBlocks(launch), in ascending order.
std::vector<uint64_t> listSampleBlocks(const Launch& launch);

/// Runs only the sample blocks, and scales their costs to the whole launch.
ExecutionResult interpretSample(const KernelInvocation& invocation, const TaskControl& control);

}  // namespace launchscope
