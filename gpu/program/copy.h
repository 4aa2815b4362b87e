#pragma once

#include "program/api_table.h"

namespace launchscope::program {

/// One side of a copy: rows that are `pitch` bytes apart, in slices that are `slicePitch` bytes apart.
struct CopyOperand {
    Address address = 0;
    uint64_t pitch = 0;
    uint64_t slicePitch = 0;
};

struct CopyRequest {
    CopyOperand destination;
    CopyOperand source;
    Dim3 extent;  ///< x is in bytes.
    int direction = cudaMemcpyDefault;
    uint64_t stream = 0;  ///< The handle. It applies only if the function's name ends in "Async".
};

// These check the call as CUDA does, and throw ApiFailure.
void copyMemory(Session& session, const CopyRequest& request);
/// `request.source` and `request.direction` are unused.
void setMemory(Session& session, const CopyRequest& request, std::byte value);

}  // namespace launchscope::program
