#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/dim3.h"

namespace launchscope {

/// Compute capability whose register counts and shared memory opt-in limit apply without a GPU.
constexpr int kInterpreterArchitecture = 90;

/// The defaults are the interpreter's. All but the opt-in limit hold for every compute capability from 7.5.
struct LaunchLimits {
    uint64_t threadsPerBlock = 1024;
    Dim3 block{1024, 1024, 64};
    Dim3 grid{2'147'483'647, 65'535, 65'535};
    uint64_t sharedBytesPerBlock = 49'152;
    uint64_t optInSharedBytesPerBlock = 232'448;  ///< Maximum that cudaFuncSetAttribute can allow.
};

struct Device {
    int index = 0;
    std::string name;
    int major = 0;  ///< Compute capability.
    int minor = 0;
    uint64_t memoryBytes = 0;
    int multiprocessors = 0;
    uint64_t cacheBytes = 0;  ///< L2.
    int copyEngines = 0;
    double peakBytesPerSecond = 0;  ///< From the memory's clock and bus width.
    bool drivesDisplay = false;     ///< A watchdog ends kernels that run for seconds.
    LaunchLimits limits;

    int architecture() const { return 10 * major + minor; }
};

struct Processor {
    std::string name;
    int threads = 1;
};

/// What this machine offers.
struct Machine {
    std::vector<Device> gpus;
    std::string noGpuReason;  ///< Explains why `gpus` is empty, if it is.
    Processor cpu;
};

}  // namespace launchscope
