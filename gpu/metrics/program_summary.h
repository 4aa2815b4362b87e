#pragma once

#include <string>
#include <vector>

#include "data/program_run.h"

// The wording and the loop structure of a program's calls, for the window and the reports.

namespace launchscope {

constexpr const char* kModelledCallTimesLabel =
    "Device times are modelled for an H100, and kernel times from memory traffic only.";

/// Consecutive calls that repeat one sequence of call sites. A call outside any loop is a group of its own.
struct CallGroup {
    size_t firstCall = 0;
    size_t period = 1;  ///< The number of calls in one iteration.
    size_t iterationCount = 1;

    size_t getEnd() const { return firstCall + period * iterationCount; }
    bool operator==(const CallGroup&) const = default;
};

/// Partitions `calls` into groups. A loop has at least 3 iterations of at most 32 calls.
std::vector<CallGroup> foldCalls(const std::vector<ProgramCall>& calls);

/// "jacobi × 500" or "(step, swap) × 20". A loop with launches is named after its kernels.
std::string formatCallGroup(const ProgramRun& run, const CallGroup& group);

/// "cudaMemcpy d_x, 16 KiB to the device" or "add<<<4, 256>>> on stream 1"
std::string describeCall(const ProgramRun& run, const ProgramCall& call);

/// "lab.cu:23", or an empty string if the line is unknown.
std::string formatSourceLine(const ProgramRun& run, SourceLine location);

/// "lab.cu:7, launch 2, host line lab.cu:23", without the parts that are unknown or repeated.
std::string formatFindingLocation(const ProgramRun& run, const Finding& finding);

/// Returns a sentence such as "The program exited with status 0."
std::string describeProgramExit(const ProgramRun& run);

/// Returns a sentence that explains why `result`, which has a program, has no trace.
std::string describeMissingTrace(const LaunchResult& result);

/// Whether the kernel of `result` is defined in Request::file, or `result` has no program.
bool isKernelInFirstSource(const LaunchResult& result);

/// Returns launch `index` of the program of `shown` as the program ran it, from its stored result. It has no
/// trace if that was dropped.
LaunchResult selectStoredLaunch(const LaunchResult& shown, uint64_t index);

/// Returns a sentence that says what the what-if `result` changed.
std::string describeWhatIf(const LaunchResult& result);

}  // namespace launchscope
