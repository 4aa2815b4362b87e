#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/access_cost.h"
#include "data/block_log.h"
#include "data/block_timeline.h"
#include "data/device.h"
#include "data/finding.h"
#include "data/gpu_timing_status.h"
#include "data/kernel_resources.h"
#include "data/launch.h"
#include "data/request.h"
#include "data/source_error.h"
#include "data/stream_timeline.h"
#include "data/timing.h"
#include "data/trace.h"

namespace launchscope {

struct KernelInvocation;
struct ProgramRun;

enum class Verdict { Correct, Wrong, Unchecked, LaunchRejected };

struct KernelInfo {
    std::string name;
    std::string source;

    /// The built-in variables that the compiled kernel reads, such as "threadIdx.x" and "gridDim.x".
    std::set<std::string> builtins;

    /// The operator that combines the inputs, such as "+" in a + b = out. Empty for any other kernel.
    std::string inputOperator;

    /// By architecture: 86 for compute capability 8.6. The entry for the GPU in use comes from the driver.
    std::map<int, KernelResources> resources;

    // These apply only to a user's file.
    std::vector<std::string>
        fileKernels;  ///< The names of all its kernels, in the form of KernelFile::kernel.
    std::vector<ArgumentInfo> arguments;
    std::vector<std::string> missingHeaders;  ///< They were compiled as empty.
    std::vector<Diagnostic> warnings;         ///< The compiler's warnings.
};

/// The blocks that the interpreter ran, and so checked for all that a GPU cannot see: races within a block,
/// shared memory that is read before it is written, and barriers that differ.
struct CheckCoverage {
    bool all = false;
    std::vector<uint64_t> sample;  ///< The checked blocks, unless `all` is set.
    std::string message;           ///< Qualifies the verdict. Empty if no qualification is needed.
};

/// A setting whose value in this run is not known to be the one in the file's host code.
struct SettingDifference {
    std::string name;                      ///< "grid", "block", "n", "size of out"
    std::optional<std::string> fileValue;  ///< Empty where only running the host code would determine it.
    std::string runValue;

    bool operator==(const SettingDifference&) const = default;
};

/// How the launch of a user's kernel relates to the launch in its file.
struct FileComparison {
    std::vector<SettingDifference> settings;
    std::optional<Dim3> unreducedN;  ///< The file's N, where a smaller one ran to limit the run time.
};

/// A snapshot of one launch's results so far. It is cheap to copy, and safe to read on any thread.
struct LaunchResult {
    Request request;
    Launch launch;
    KernelInfo kernel;
    std::optional<Device> gpu;          ///< Empty if the interpreter ran the kernel.
    std::optional<Device> modelledGpu;  ///< The device whose profile gave modelled times.
    std::optional<Device> recordedGpu;  ///< The device of the built-in recording that gave the times.
    Processor cpu;
    std::string recordedOn;  ///< The date, as 2027-01-31, of a run that was read from a recording.

    Verdict verdict = Verdict::Unchecked;
    std::vector<Finding> findings;       ///< Errors first.
    std::shared_ptr<const Trace> trace;  ///< Null for a rejected launch.
    CheckCoverage checked;
    FileComparison fileComparison;
    std::vector<AccessCost> accesses;  ///< In line order, for the whole launch.
    std::vector<BranchCost> branches;  ///< Likewise.
    bool costsEstimated = false;       ///< `accesses` and `branches` come from a weighted sample of blocks.
    std::vector<Finding> advice;  ///< Performance hints from those costs. They do not affect the verdict.
    BlockLogs logs;               ///< Empty if the interpreter cannot run the kernel.
    /// The input of `logs`. It is serialized, so that a reader can recreate them.
    std::shared_ptr<const KernelInvocation> invocation;

    Timings timings;
    std::shared_ptr<const StreamTimeline> streams;
    std::shared_ptr<const BlockTimeline> blocks;
    GpuTimingStatus gpuTimingStatus;

    /// Messages about launchscope rather than the kernel, such as a fallback to the interpreter.
    std::vector<std::string> notices;

    bool finished = false;  ///< No further snapshot of this run follows.

    /// Set if the request has a program. `findings` and `verdict` are then the whole program's, except in a
    /// what-if.
    std::shared_ptr<const ProgramRun> program;
    std::optional<uint32_t>
        launchIndex;        ///< An index into ProgramRun::launches. Empty if there is no such launch.
    bool isWhatIf = false;  ///< The launch ran again alone, with the request's grid or block.

    /// Releases every member that holds the buffers.
    void dropTrace() {
        trace.reset();
        program.reset();
        logs = nullptr;
        invocation.reset();
    }
};

}  // namespace launchscope
