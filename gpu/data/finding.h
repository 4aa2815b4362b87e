#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "data/launch.h"
#include "data/request.h"

namespace launchscope {

enum class FindingKind {
    InvalidLaunch,
    Unwritten,
    OutOfBounds,
    Misaligned,
    Race,
    UninitializedRead,
    DivergentBarrier,
    LoopLimitExceeded,
    Trap,
    WrongResult,
    Incomplete,
    OversizedGrid,
    Uncoalesced,
    BankConflict,
    DivergentBranch,
    WarpDeadlock,
    // Only a whole program has these.
    ProgramFailed,
    CompileError,
    InvalidCopy,
    ShortCopy,
    HostOverrun,
    HostPointer,
    DevicePointer,
    UseAfterFree,
    InvalidFree,
    ApiError,
    StreamRace,
    InFlightAccess,
    Timer,
    OutstandingWork,
    PrintfOverflow,
    UnreadInput,
    UnusedResult,
    Leak,
    PageableCopy,
};

enum class Severity { Error, Warning, Note };

enum class MemorySpace { Global, Shared, Local, Constant };

/// A problem with a launch. There is one finding for each kind and buffer.
struct Finding {
    FindingKind kind = FindingKind::InvalidLaunch;
    Severity severity = Severity::Error;
    std::string buffer;  ///< Empty if the finding concerns no buffer.
    std::optional<MemorySpace> space;
    uint64_t count =
        0;  ///< The number of elements or, for out-of-bounds and misaligned findings, of accesses.
    std::optional<int64_t> first;            ///< The lowest index.
    std::optional<ThreadId> thread;          ///< The lowest thread involved.
    int line = 0;                            ///< In the kernel's source, or 0.
    std::optional<uint64_t> bufferElements;  ///< Size of `buffer`, for a fault in memory.
    std::string message;
    std::string fix;
    std::optional<Request> fixedRequest;  ///< The corrected request, if the fix is a launch setting.

    // These apply to a whole program. A finding in host code has `line` equal to `hostLine`.
    std::optional<uint32_t> launchIndex;
    int hostLine = 0;       ///< The host line that is the cause, or else that of the launch.
    uint32_t file = 0;      ///< The index into ProgramRun::sources for `line`.
    uint32_t hostFile = 0;  ///< The same for `hostLine`.

    bool operator==(const Finding&) const = default;
};

}  // namespace launchscope
