#pragma once

#include <optional>

#include "data/launch_result.h"
#include "execution/kernel_invocation.h"

// Limits that depend on the kernel. Each check returns a finding if CUDA would reject the launch.

namespace launchscope {

constexpr uint64_t kUnknownSharedLimit = ~uint64_t{0};

/// Returns false if a block certainly fits in an SM's registers, so that the kernel need not be assembled
/// first.
bool mayExceedRegisters(const KernelInvocation& invocation);

/// `optInBytes` is the kernel's cudaFuncAttributeMaxDynamicSharedMemorySize, where the host code sets it.
std::optional<Finding> checkSharedMemory(const KernelInvocation& invocation, const LaunchLimits& limits,
                                         std::optional<uint64_t> optInBytes);

std::optional<Finding> checkLaunchBounds(const Request& request, const KernelInvocation& invocation);

/// Uses the register count in `result` for getArchitecture(result), and accepts the launch without one.
std::optional<Finding> checkRegisters(const LaunchResult& result);

/// Returns the compute capability of the result's GPU, or else kInterpreterArchitecture.
int getArchitecture(const LaunchResult& result);

}  // namespace launchscope
