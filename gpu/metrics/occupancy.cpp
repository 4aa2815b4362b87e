#include "metrics/occupancy.h"

#include <algorithm>
#include <array>

#include <cuda_occupancy.h>

#include "data/device.h"
#include "data/run_limits.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

struct Multiprocessor {
    int architecture;
    int threads;
    size_t sharedKiB;
};

/// From the CUDA C++ Programming Guide's table of compute capabilities, and CCCL's cuda::arch_traits.
constexpr auto kMultiprocessors = std::to_array<Multiprocessor>({
    {75, 1024, 64},
    {80, 2048, 164},
    {86, 1536, 100},
    {87, 1536, 164},
    {88, 1536, 100},
    {89, 1536, 100},
    {90, 2048, 228},
    {100, 2048, 228},
    {103, 2048, 228},
    {107, 1024, 228},
    {110, 1536, 228},
    {120, 1536, 100},
    {121, 1536, 100},
});

constexpr int kMaxRegisterCount = 255;

// The calculator of CUDA 13.0 does not know compute capability 10.7. It allocates registers and shared memory
// as 10.3 does, and has a lower limit on resident blocks.
constexpr int kCappedArchitecture = 107;
constexpr int kCappedBaseArchitecture = 103;
constexpr int kCappedBlockCount = 16;

[[noreturn]] void throwUnknownArchitecture(std::string_view text) {
    std::vector<std::string> names;
    for (const int architecture : listKnownArchitectures()) names.push_back(formatArchitecture(architecture));
    throw InputError(
        formatText("There is no compute capability \"{}\". Choose from {}.", text, joinValues(names, ", ")));
}

cudaOccDeviceProp getOccupancyProperties(int architecture) {
    const auto* found = std::ranges::find(kMultiprocessors, architecture, &Multiprocessor::architecture);
    if (found == kMultiprocessors.end()) throwUnknownArchitecture(formatArchitecture(architecture));
    if (architecture == kCappedArchitecture) architecture = kCappedBaseArchitecture;
    cudaOccDeviceProp device;
    device.computeMajor = architecture / 10;
    device.computeMinor = architecture % 10;
    device.maxThreadsPerBlock = LaunchLimits{}.threadsPerBlock;
    device.maxThreadsPerMultiprocessor = found->threads;
    device.regsPerBlock = device.regsPerMultiprocessor = 65'536;
    device.warpSize = kWarpSize;
    device.sharedMemPerBlock = LaunchLimits{}.sharedBytesPerBlock;
    device.sharedMemPerMultiprocessor = found->sharedKiB * 1024;
    device.reservedSharedMemPerBlock = architecture >= 80 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    device.numSms = 1;
    return device;
}

}  // namespace

std::vector<int> listKnownArchitectures() {
    std::vector<int> architectures(kMultiprocessors.size());
    std::ranges::transform(kMultiprocessors, architectures.begin(), &Multiprocessor::architecture);
    return architectures;
}

std::string formatArchitecture(int architecture) {
    return formatText("{}.{}", architecture / 10, architecture % 10);
}

int parseArchitecture(std::string_view text) {
    for (const int known : listKnownArchitectures()) {
        const std::string digits = toString(known);
        if (text == formatArchitecture(known) || text == digits || text == "sm_" + digits ||
            (known % 10 == 0 && text == toString(known / 10)))
            return known;
    }
    throwUnknownArchitecture(text);
}

Occupancy computeOccupancy(int architecture, uint64_t blockThreads, const KernelResources& kernel,
                           uint64_t dynamicSharedBytes) {
    const cudaOccDeviceProp device = getOccupancyProperties(architecture);
    if (blockThreads == 0 || blockThreads > LaunchLimits{}.threadsPerBlock) {
        throw InputError(
            formatText("A block has 1 to 1,024 threads, not {}.", formatGroupedInteger(blockThreads)));
    }
    if (kernel.registers < 0 || kernel.registers > kMaxRegisterCount) {
        throw InputError(formatText("A thread has at most {} registers, not {}.", kMaxRegisterCount,
                                    formatGroupedInteger(kernel.registers)));
    }
    cudaOccFuncAttributes function;
    function.maxThreadsPerBlock = device.maxThreadsPerBlock;
    function.numRegs = kernel.registers;
    function.sharedSizeBytes = kernel.sharedBytes;
    function.numBlockBarriers = 1;
    function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    function.maxDynamicSharedSizeBytes =
        device.sharedMemPerBlockOptin - std::min(device.sharedMemPerBlockOptin, function.sharedSizeBytes);
    const cudaOccDeviceState state;
    cudaOccResult result{};
    // The calculator counts in ints.
    const size_t dynamic = std::min<uint64_t>(dynamicSharedBytes, 2 * device.sharedMemPerMultiprocessor);
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, blockThreads, dynamic) !=
        CUDA_OCC_SUCCESS) {
        throwUnknownArchitecture(formatArchitecture(architecture));
    }
    if (architecture == kCappedArchitecture && result.activeBlocksPerMultiprocessor >= kCappedBlockCount) {
        if (result.activeBlocksPerMultiprocessor > kCappedBlockCount) result.limitingFactors = 0;
        result.limitingFactors |= OCC_LIMIT_BLOCKS;
        result.activeBlocksPerMultiprocessor = kCappedBlockCount;
    }

    Occupancy occupancy{.blocks = result.activeBlocksPerMultiprocessor,
                        .maxWarpCount = device.maxThreadsPerMultiprocessor / device.warpSize};
    occupancy.warps = occupancy.blocks * divideRoundingUp(blockThreads, kWarpSize);
    for (const auto& [factor, name] : {std::pair{OCC_LIMIT_WARPS, "warps"},
                                       {OCC_LIMIT_REGISTERS, "registers"},
                                       {OCC_LIMIT_SHARED_MEMORY, "shared memory"},
                                       {OCC_LIMIT_BLOCKS, "blocks"}}) {
        if ((result.limitingFactors & factor) != 0) occupancy.limiters.emplace_back(name);
    }
    return occupancy;
}

}  // namespace launchscope
