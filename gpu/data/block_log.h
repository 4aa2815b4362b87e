#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/buffer_trace.h"
#include "data/finding.h"
#include "data/run_limits.h"
#include "support/index_set.h"

namespace launchscope {

/// A buffer or a variable. The invocation's buffers come first, in their order.
struct LoggedMemory {
    std::string name;
    MemorySpace space = MemorySpace::Global;
    uint64_t offset = 0;  ///< Within the block's shared memory.
    uint32_t elementBytes =
        0;  ///< For a variable, the width of its narrowest access, or 0 if it was not accessed.
};

/// One warp's request to global or shared memory, without its out-of-bounds lanes.
struct WarpAccess {
    AccessKind kind = AccessKind::Read;
    uint32_t memory = 0;
    uint32_t width = 0;                         ///< Bytes for each lane.
    std::array<uint64_t, kWarpSize> offsets{};  ///< In bytes.
    uint64_t transactions = 0;                  ///< As in AccessCost.
    uint64_t idealTransactions = 0;
    std::vector<double> stored;  ///< The scalars that it stored to shared memory, lane by lane.
};

struct WarpEvent {
    enum class Kind { Arithmetic, Access, Branch, Barrier };

    Kind kind = Kind::Arithmetic;
    int line = 0;
    uint32_t instruction = 0;
    uint32_t warp = 0;    ///< Unused for a barrier, which belongs to the whole block.
    uint32_t lanes = 0;   ///< Bit l stands for lane l.
    uint32_t taken = 0;   ///< The lanes that jumped at a branch.
    uint32_t access = 0;  ///< Index into BlockLog::accesses.

    bool diverged() const { return taken != 0 && taken != lanes; }
    bool has(uint32_t lane) const { return (lanes >> lane & 1) != 0; }
};

/// One source line, run by all the warps that have reached it.
struct BlockStep {
    int line = 0;
    bool barrier = false;
    std::vector<uint32_t> events;
};

/// All that one block did when the interpreter ran it alone, on the buffers' initial contents.
struct BlockLog {
    static constexpr size_t kMaxEventCount = 100'000;

    uint64_t block = 0;
    std::vector<LoggedMemory> memories;
    std::vector<WarpEvent> events;  ///< In the order in which they ran.
    std::vector<WarpAccess> accesses;
    std::vector<BlockStep> steps;
    bool complete = true;  ///< False if the log reached kMaxEventCount, or the block exceeded the loop limit.

    /// Returns the elements that `lane` accessed.
    IndexRange getAccessedElements(const WarpAccess& access, uint32_t lane) const;

    /// The elements of a memory that a thread of the block read, atomics included.
    IndexSet findElementsReadBy(uint32_t thread, size_t memory) const;
};

/// The part of a block's log to show. The view chooses a default for a member that is empty or out of range.
struct WarpChoice {
    std::optional<int> line;
    std::optional<size_t> request;  ///< Index among the warp's events on `line`.
    std::optional<size_t> step;     ///< The number of completed steps.
};

/// Returns the log of a block of the launch. It may be called on any thread.
using BlockLogs = std::function<std::shared_ptr<const BlockLog>(uint64_t block)>;

/// Runs the warps in lockstep between barriers, which is one valid schedule. Arithmetic becomes a step only
/// on a line without other events.
std::vector<BlockStep> groupEventsIntoSteps(const std::vector<WarpEvent>& events);

/// Counts for each thread, not for each warp. An atomic counts as a load and a store.
struct MemoryOperationCounts {
    uint64_t globalLoads = 0;
    uint64_t globalStores = 0;
    uint64_t sharedLoads = 0;
    uint64_t sharedStores = 0;
    uint64_t barriers = 0;
};

/// Counts the operations in the first `steps` steps.
MemoryOperationCounts countMemoryOperations(const BlockLog& log, size_t steps);

/// Returns the step count just after the next barrier, or the previous one. The start and the end count as
/// barriers.
size_t findAdjacentBarrier(const BlockLog& log, size_t steps, bool forwards);

}  // namespace launchscope
