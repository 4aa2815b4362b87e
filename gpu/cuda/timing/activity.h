#pragma once

#include <cstdint>
#include <vector>

#include "data/stream_timeline.h"

namespace launchscope::cuda {

/// Records every copy between host and device and every kernel of the process with CUPTI, during its
/// lifetime. CUPTI's callbacks take no context, so only one instance may exist at a time.
class ActivityRecorder {
public:
    struct Record {
        uint32_t correlation = 0;  ///< Increases with each driver call.
        OperationKind kind = OperationKind::Kernel;
        uint64_t beginNs = 0;
        uint64_t endNs = 0;
    };

    /// Throws LibraryMissing if CUPTI is not installed or is unavailable, as it is under another profiler.
    ActivityRecorder();
    ~ActivityRecorder();
    ActivityRecorder(const ActivityRecorder&) = delete;
    ActivityRecorder& operator=(const ActivityRecorder&) = delete;

    /// Returns the current time on the clock that the records use.
    static uint64_t getTimestampNs();

    /// Returns the operations that have finished since the last call, in issue order.
    static std::vector<Record> takeRecords();
};

}  // namespace launchscope::cuda
