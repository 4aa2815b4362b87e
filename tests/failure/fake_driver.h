#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <cuda.h>

// This test program is linked so that dlopen finds a fake driver and a fake CUPTI. They keep memory on the
// host, count handles and fail on request. No kernel runs, so every output is left unwritten.

namespace launchscope {

struct FakeDriver {
    /// The index of the call that returns `error`, among the calls whose names contain `failingName`.
    int64_t failAt = -1;
    std::string failingName;
    CUresult error = CUDA_ERROR_OUT_OF_MEMORY;
    bool isSticky = false;  ///< Every later call fails too.

    std::vector<int> architectures{90};  ///< One for each device.
    int version = 13'000;
    CUcomputemode computeMode = CU_COMPUTEMODE_DEFAULT;
    bool rejectsPtx = false;
    size_t freeBytes = size_t{1} << 30;
    int allowedCuptiKindCount = 2;  ///< Enabling more fails, as under another profiler.

    /// Libraries and functions that are not found. It has no effect on what the process has loaded.
    std::set<std::string> missing;

    int64_t callCount = 0;
    bool hasFailed = false;
    std::string lastPtx;
    std::map<std::string, int> liveHandleCounts;      ///< By kind of handle.
    std::map<CUdeviceptr, std::vector<char>> blocks;  ///< Device and pinned memory.
    int misuseCount = 0;                              ///< Frees and accesses outside `blocks`.

    /// Returns an empty string if every handle and allocation was released, and no memory was misused.
    std::string describeLeaks() const;
};

FakeDriver& getFakeDriver();

/// Marks the fake's own allocations, which must not be made to fail.
struct FakeCall {
    FakeCall() { ++depth; }
    ~FakeCall() { --depth; }

    static inline thread_local int depth = 0;
};

}  // namespace launchscope
