#pragma once

#include <deque>
#include <map>
#include <set>

#include <driver_types.h>

#include "program/finding_log.h"
#include "program/host_source.h"
#include "program/module_table.h"
#include "program/program_runner.h"

namespace launchscope::program {

/// Thrown by a handler to make its call return `code`.
struct ApiFailure {
    cudaError_t code = cudaErrorInvalidValue;
    std::string message;
    std::string fix;
    FindingKind kind = FindingKind::ApiError;
    std::string buffer;
};

/// Thrown by a handler, after it has added a finding, if the program cannot continue.
class ProgramStopped : public std::exception {};

struct ThreadState {
    cudaError_t lastError = cudaSuccess;
    std::optional<size_t> lastErrorFinding;
    std::optional<uint32_t> perThreadStream;
};

struct EventRecord {
    bool hasTiming = true;
    std::optional<Timestamp> timestamp;  ///< Empty until it is recorded.
};

/// A launch that the host has not waited for.
struct OutstandingLaunch {
    OperationId operation;
    uint32_t launch = 0;
    std::string printed;
    uint64_t printfCallCount = 0;
    cudaError_t error = cudaSuccess;
};

/// The state of one running program, which the handlers of its calls share.
struct Session {
    Session(const Request& programRequest, const builder::BuiltProgram& program,
            const RunSettings& runSettings, const TaskControl& taskControl);

    const Request& request;
    const RunSettings& settings;
    const TaskControl& control;
    model::Profile profile;
    Device device;  ///< The device that the program sees: the GPU, or else that of the profile.
    HostSource source;
    HostConnection host;
    MemoryTable memory;
    ModuleTable modules;
    StreamOrder order;
    FindingLog findings;
    ProgramRun run;

    // The current call.
    std::string function;
    SourceLine location;
    uint64_t returnAddress = 0;
    ThreadState* thread = nullptr;
    bool usesPerThreadStream = false;
    double callBeginUs = 0;

    std::map<uint64_t, ThreadState> threads;
    std::map<uint64_t, EventRecord> events;
    uint64_t nextEventHandle = 1;
    std::map<int, uint64_t> limits;  ///< By cudaLimit.
    cudaError_t stickyError = cudaSuccess;
    std::set<size_t> ignoredErrorFindings;
    std::deque<OutstandingLaunch> outstandingLaunches;
    std::set<MemoryRecord*> recordsWithOutstandingAccesses;
    std::set<std::string> uncheckedParts;

    std::optional<SourceLine> contextCreation;
    struct ClockRead {
        SourceLine location;
        size_t launchCount = 0;  ///< Before the read.
        bool hasContext = false;
    };
    std::optional<ClockRead> lastClockRead;
    bool hasReadTimer = false;
    std::optional<SourceLine> signalLocation;  ///< Where a signal ended the program.
    bool hasDeliveredResult = false;  ///< A kernel's result has reached the host, or has been printed.
    std::map<uint32_t, uint64_t> retainedLaunchBytes;  ///< By launch index, for those that have their result.
    uint64_t totalRetainedBytes = 0;

    /// Appends the current call to the run. Its host interval ends when the call does.
    ProgramCall& addCall(CallKind kind, uint32_t stream = 0, const MemoryRecord* record = nullptr,
                         uint64_t bytes = 0);
    /// Adds a finding at the current call's line.
    std::optional<size_t> addFinding(FindingKind kind, Severity severity, std::string message,
                                     std::string fix, std::string buffer = "");
    /// Returns "the launch of scale on line 12" or "cudaMemcpy on line 12".
    std::string describeCall(uint32_t call) const;
    SourceLine getLaunchLocation(uint32_t launch) const {
        return run.calls[run.launches[launch].call].location;
    }

    /// Returns the stream for a cudaStream_t. Throws ApiFailure.
    uint32_t resolveStream(uint64_t handle);
    /// Blocks the host until `timestamp`, and delivers the output and errors of the launches that it
    /// includes. Throws ApiFailure for such an error.
    void synchronize(const Timestamp& timestamp);

    /// Stores the result of a call at `address`. Throws ApiFailure if that is null.
    template <class T>
    void storeResult(uint64_t address, const T& value) {
        if (address == 0)
            throw ApiFailure{cudaErrorInvalidValue, "The pointer for the result is null.",
                             "Pass the address of a variable, with &."};
        host.writeValue(address, value);
    }
};

/// A cudaStream_t is its stream plus this, so that it differs from cudaStreamLegacy and cudaStreamPerThread.
constexpr uint64_t kStreamHandleOffset = 0x1000;

}  // namespace launchscope::program
