#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/launch_result.h"

namespace launchscope {

/// A line in one of ProgramRun::sources. `line` is 0 if it is unknown.
struct SourceLine {
    uint32_t file = 0;
    int line = 0;

    bool operator==(const SourceLine&) const = default;
};

struct ProgramSource {
    std::string name;
    std::string text;
};

enum class MemoryKind { Device, Pinned, Managed, Variable };

/// Memory that a kernel or a copy can access.
struct Allocation {
    std::string name;  ///< Unique among the allocations that exist at the same time.
    ElementType type = ElementType::Float;
    Dim3 shape;  ///< In elements.
    MemoryKind kind = MemoryKind::Device;
};

enum class CallKind {
    Malloc,
    Free,
    Upload,
    Download,
    Copy,  ///< Within the device, or within the host.
    Memset,
    Launch,
    Synchronize,
    EventRecord,
    StreamWait,
    Callback,
};

/// A call of the CUDA runtime that allocates, moves data, launches or synchronizes.
struct ProgramCall {
    CallKind kind = CallKind::Launch;
    std::string function;  ///< "cudaMemcpyAsync", or the kernel's name for a launch.
    SourceLine location;
    uint32_t stream = 0;                 ///< 0 is the default stream. Others count in order of creation.
    std::optional<uint32_t> allocation;  ///< An index into ProgramRun::allocations.
    uint64_t bytes = 0;
    std::optional<uint32_t> launch;  ///< An index into ProgramRun::launches.
    Interval host;                   ///< Host intervals are sorted, and never overlap.
    std::optional<Interval> device;
    std::string error;  ///< The name of the error that the call returned, or empty.
};

struct ProgramLaunch {
    uint32_t call = 0;  ///< An index into ProgramRun::calls.
    Dim3 grid;
    Dim3 block;
    uint32_t kernelFile =
        0;  ///< The index of the source that defines the kernel, or 0 for a library's kernel.
    /// Without its request, source text and findings, which selectLaunch() adds. Null if it was dropped to
    /// save memory: a request that selects the launch then runs the program again.
    std::shared_ptr<const LaunchResult> result;
};

/// Everything that a program did with the device. It is safe to read on any thread.
struct ProgramRun {
    std::vector<Allocation> allocations;  ///< Operation::buffer is an index into this.
    /// The timeline of a built-in workload or a single kernel. A user's program has `calls` instead.
    std::shared_ptr<const StreamTimeline> timeline;
    std::vector<ProgramLaunch> launches;

    std::vector<ProgramSource> sources;  ///< Request::file, the other sources, and then the user's headers.
    std::vector<ProgramCall> calls;      ///< In issue order. Their device times are modelled.
    std::vector<Finding> findings;       ///< Errors first.
    Verdict verdict = Verdict::Unchecked;
    std::vector<std::string> uncheckedParts;  ///< One sentence for each.
    std::vector<std::string> notices;
    Processor cpu;
    std::optional<int>
        exitStatus;  ///< 128 plus the number of a signal. Empty until the program ends by itself.
    std::string standardOutput;
    std::string standardError;
    std::vector<ProgramFilePtr> outputFiles;  ///< The files that the program created or changed.
    bool finished = false;
};

/// Returns the program that a built-in workload or a single kernel amounts to: one launch and its buffers.
ProgramRun makeProgramRun(const LaunchResult& launch);

/// Returns the index of the first launch with an error, or else 0.
uint32_t findDefaultLaunch(const ProgramRun& run);

/// Returns what the views and reports show for `request`, which must have a program: the selected launch,
/// with the findings and the verdict of the whole program. It has no trace if `run` has no result for that
/// launch.
LaunchResult selectLaunch(const std::shared_ptr<const ProgramRun>& run, const Request& request);

}  // namespace launchscope
