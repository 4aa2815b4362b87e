#include "execution/kernel_limits.h"

#include <algorithm>

#include "data/launch_format.h"
#include "data/run_limits.h"
#include "execution/launch_plan.h"
#include "metrics/occupancy.h"
#include "ptx/kernel.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// A block of this size fits in 65,536 registers even at the maximum of 255 per thread.
constexpr uint64_t kAlwaysFittingThreadCount = 256;

/// Every supported architecture has the same register file: 4 sub-partitions of 16,384 registers, allocated
/// per warp in units of 256.
bool fitsInRegisters(uint64_t threadCount, int registersPerThread) {
    return computeOccupancy(kInterpreterArchitecture, threadCount, {.registers = registersPerThread})
               .blocks != 0;
}

}  // namespace

std::optional<Finding> checkSharedMemory(const KernelInvocation& invocation, const LaunchLimits& limits,
                                         std::optional<uint64_t> optInBytes) {
    const uint64_t staticBytes = invocation.kernel->getStaticSharedBytes();
    const uint64_t dynamicBytes = invocation.launch.sharedBytes;
    const uint64_t optInLimit = std::max(limits.optInSharedBytesPerBlock, limits.sharedBytesPerBlock);
    const auto reject = [&](const std::string& reason, std::string fix) {
        return makeInvalidLaunchFinding(
            formatText("A block asks for {} of static and {} of dynamic shared memory, and {}.",
                       formatCount(staticBytes, "byte"), formatGroupedInteger(dynamicBytes), reason),
            std::move(fix));
    };
    if (staticBytes > limits.sharedBytesPerBlock) {
        return reject(formatText("CUDA allows {} of static shared memory",
                                 formatGroupedInteger(limits.sharedBytesPerBlock)),
                      "Use smaller tiles, or dynamic shared memory.");
    }
    if (dynamicBytes > optInLimit - staticBytes) {
        return reject(formatText("the device allows at most {} in all", formatGroupedInteger(optInLimit)),
                      "Use smaller tiles.");
    }
    // A value above the device's limit makes cudaFuncSetAttribute fail, which leaves the default limit.
    const bool isOptedIn =
        optInBytes && (*optInBytes == kUnknownSharedLimit || *optInBytes <= optInLimit - staticBytes);
    if (dynamicBytes <= (isOptedIn ? *optInBytes : limits.sharedBytesPerBlock - staticBytes))
        return std::nullopt;
    return reject(isOptedIn ? formatText("cudaFuncSetAttribute allows {} of dynamic shared memory",
                                         formatGroupedInteger(*optInBytes))
                            : formatText("CUDA allows {} in all without a valid opt-in",
                                         formatGroupedInteger(limits.sharedBytesPerBlock)),
                  formatText("Use smaller tiles, or call cudaFuncSetAttribute(kernel, "
                             "cudaFuncAttributeMaxDynamicSharedMemorySize, {}) before the launch.",
                             dynamicBytes));
}

std::optional<Finding> checkLaunchBounds(const Request& request, const KernelInvocation& invocation) {
    const std::optional<Dim3>& bound = invocation.kernel->maxBlock;
    if (!bound || invocation.launch.block.volume() <= bound->volume()) return std::nullopt;
    Request fixed = request;
    fixed.block = bound;
    return makeInvalidLaunchFinding(formatText("The kernel's __launch_bounds__ allow a block of {}, not {}.",
                                               formatCount(bound->volume(), "thread"),
                                               formatGroupedInteger(invocation.launch.block.volume())),
                                    formatText("Use blocks of {}.", formatSize(*bound)), fixed);
}

bool mayExceedRegisters(const KernelInvocation& invocation) {
    const uint64_t threadCount = invocation.launch.block.volume();
    if (threadCount <= kAlwaysFittingThreadCount) return false;
    // Without a loop to unroll, the assembler needs no more than the PTX's registers and those of its own
    // subroutines, such as division.
    constexpr int kSubroutineRegisterCount = 32;
    constexpr int kMaxRegisterCount = 255;
    const ptx::Kernel& kernel = *invocation.kernel;
    int registerCount = kSubroutineRegisterCount;
    for (const ptx::Type type : kernel.registers)
        registerCount += static_cast<int>(divideRoundingUp(ptx::getTypeSize(type), 4));
    for (size_t i = 0; i < kernel.instructions.size(); ++i) {
        if (kernel.branchesBackwards(i)) return true;
    }
    return registerCount > kMaxRegisterCount || !fitsInRegisters(threadCount, registerCount);
}

std::optional<Finding> checkRegisters(const LaunchResult& result) {
    const int architecture = getArchitecture(result);
    const auto resources = result.kernel.resources.find(architecture);
    if (resources == result.kernel.resources.end()) return std::nullopt;
    const int registerCount = resources->second.registers;
    const Dim3& block = result.launch.block;
    if (fitsInRegisters(block.volume(), registerCount)) return std::nullopt;
    uint64_t maxThreads = kAlwaysFittingThreadCount;
    while (fitsInRegisters(maxThreads + kWarpSize, registerCount)) maxThreads += kWarpSize;
    Request fixed = result.request;
    fixed.block = block.rank() == 1   ? Dim3{kAlwaysFittingThreadCount}
                  : block.rank() == 2 ? Dim3{16, 16}
                                      : Dim3{8, 8, 4};
    return makeInvalidLaunchFinding(
        formatText("Too many resources requested for launch (CUDA error 701): on compute capability {}, the "
                   "kernel uses {} registers per thread, which allows a block of {}, not {}.",
                   formatArchitecture(architecture), registerCount, formatCount(maxThreads, "thread"),
                   formatGroupedInteger(block.volume())),
        formatText("Use blocks of {}, or limit the registers with __launch_bounds__({}).",
                   formatSize(*fixed.block), block.volume()),
        fixed);
}

int getArchitecture(const LaunchResult& result) {
    return result.gpu ? result.gpu->architecture() : kInterpreterArchitecture;
}

}  // namespace launchscope
