#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/kernel_resources.h"

namespace launchscope {

/// How many blocks of a kernel fit on one multiprocessor.
struct Occupancy {
    int blocks = 0;
    int warps = 0;
    int maxWarpCount = 0;

    /// The resources that prevent another resident block: "warps", "registers", "shared memory" or "blocks".
    std::vector<std::string_view> limiters;

    double fraction() const { return static_cast<double>(warps) / maxWarpCount; }
};

/// An architecture is ten times the compute capability: 86 for 8.6.
std::vector<int> listKnownArchitectures();

/// "8.6"
std::string formatArchitecture(int architecture);

/// Reads "8.6", "86" or "sm_86". Throws an InputError that lists the known ones.
int parseArchitecture(std::string_view text);

/// Above 48 KiB of shared memory, the kernel is taken to have opted in. Throws InputError for an architecture
/// that is not known, and for a block or register count that no kernel can have.
Occupancy computeOccupancy(int architecture, uint64_t blockThreads, const KernelResources& kernel,
                           uint64_t dynamicSharedBytes = 0);

}  // namespace launchscope
