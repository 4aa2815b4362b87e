#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/timing.h"

namespace launchscope {

/// Microseconds from the start of the first host call.
struct Interval {
    double begin = 0;
    double end = 0;

    double length() const { return end - begin; }
};

enum class OperationKind { Upload, Kernel, Download };

/// A copy or a kernel launch: the call that issued it, and its execution on the device.
struct Operation {
    OperationKind kind = OperationKind::Kernel;
    uint32_t stream = 0;
    uint32_t segment = 0;
    uint32_t buffer = 0;  ///< For a copy, an index into the trace's buffers and ProgramRun::allocations.
    uint64_t bytes = 0;
    Interval host;
    Interval device;
    uint32_t launch = 0;  ///< For a kernel, an index into ProgramRun::launches.
};

/// The operations of one end-to-end pass, from host memory to host memory.
struct StreamTimeline {
    /// In issue order. So host intervals never overlap and are sorted, as are those of one stream's device
    /// work.
    std::vector<Operation> operations;

    Interval wait;  ///< The host's closing synchronise call, which ends last.
    TimeSource source = TimeSource::Measured;
    std::string method;         ///< "CUPTI", or "CUDA events" where it is absent.
    std::string noCuptiReason;  ///< Explains, as a clause, why `method` is not CUPTI. Otherwise empty.
};

}  // namespace launchscope
