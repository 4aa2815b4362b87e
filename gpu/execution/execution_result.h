#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/access_cost.h"
#include "data/buffer_trace.h"
#include "data/finding.h"
#include "data/thread_set.h"
#include "data/trace.h"

namespace launchscope {

/// An error in a kernel's execution. A back end reports one for each kind, instruction and buffer, in any
/// order. The analysis merges them into findings.
struct Fault {
    FindingKind kind = FindingKind::OutOfBounds;
    int line = 0;
    uint64_t count = 0;   ///< Accesses; for a race or an uninitialised read, elements; otherwise threads.
    ThreadId thread = 0;  ///< The lowest faulting thread.

    // Set for a memory fault.
    MemorySpace space = MemorySpace::Global;
    AccessKind access = AccessKind::Read;
    std::string buffer;  ///< A buffer's or variable's source name. Empty if the address belongs to none.
    uint64_t bufferElements = 0;
    int64_t first = 0;  ///< The lowest and highest element index.
    int64_t last = 0;

    // The second thread of a race, a warp deadlock or a divergent barrier.
    std::optional<ThreadId> otherThread;
    int otherLine = 0;
    AccessKind otherAccess = AccessKind::Write;

    std::string detail;  ///< The condition of a failed assert.
};

struct BufferResult {
    BufferTrace accesses;
    TypedArray values;  ///< After the run. Shares the initial array if the kernel cannot write the buffer.

    /// Elements with a race within one block of a kernel with barriers, which only the interpreter can
    /// detect. All other races in global memory are derived from `accesses`.
    IndexSet racedInBlock;
};

/// The result of one launch. Both back ends return the same result for a kernel that does not depend on the
/// schedule.
struct ExecutionResult {
    std::vector<BufferResult> buffers;  ///< In the order of KernelInvocation::buffers.
    std::vector<Fault> faults;
    ThreadSet idle;
    PrintfOutput printed;

    /// False if the loop limit, a trap or a deadline ended the run early.
    bool complete = true;

    /// In line order. Only the interpreter sets these, and only on request.
    std::vector<AccessCost> costs;
    std::vector<BranchCost> branches;
    bool costsEstimated = false;  ///< They come from a weighted sample of blocks.

    void copyCostsFrom(const ExecutionResult& source) {
        costs = source.costs;
        branches = source.branches;
        costsEstimated = source.costsEstimated;
    }
};

}  // namespace launchscope
