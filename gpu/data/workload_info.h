#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "data/request.h"

namespace launchscope {

struct WorkloadDefaults {
    Dim3 n;
    std::optional<Dim3> block;  ///< If empty, one thread for each element of the segment.
    GridChoice grid;
    uint64_t streams = 1;
    std::optional<uint64_t> segment;  ///< If empty, N divided by the stream count, rounded up.
    HostMemory memory = HostMemory::Pageable;
    IssueOrder order = IssueOrder::Depth;
    uint32_t elementsPerThread = 1;
};

/// A catalogue entry, as users see it.
struct WorkloadInfo {
    std::string name;
    std::string summary;
    WorkloadDefaults defaults;
    bool elementWise = true;  ///< It can be cut into segments, and so use streams.
    bool takesWork = false;
};

/// Its kernel takes a width and a height, and is launched in 2D.
inline bool isMatrix(const WorkloadInfo& workload) {
    return workload.defaults.n.rank() == 2;
}

}  // namespace launchscope
