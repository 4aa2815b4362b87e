#pragma once

#include <array>
#include <chrono>
#include <exception>
#include <stop_token>
#include <string>
#include <thread>

#include "builder/files.h"
#include "builder/program_process.h"
#include "builder/resource_usage.h"
#include "builder/spawn_process.h"

namespace launchscope::builder {

/// Returns 8 GiB, or half of the machine's memory if that is less.
uint64_t getDefaultMemoryLimit();

struct ProcessLimits {
    std::string subject = "The program";  ///< Begins the sentence about an exceeded limit.
    uint64_t timeoutSeconds = 60;
    uint64_t residentBytes = getDefaultMemoryLimit();
    uint64_t outputBytes = uint64_t{16} << 20;
    uint64_t writtenBytes = uint64_t{256} << 20;
    uint64_t fileCount = 4096;
    uint64_t processCount = 64;
    uint64_t threadCount = 1024;
};

/// A process and its descendants, with their output collected and their resources limited. The thread that
/// creates it must outlive it.
class LimitedProcess {
public:
    /// `options.descriptors` become descriptors 3, 4 and so on. The process may write only under
    /// `scratchDirectory`, whose present contents do not count towards the limits. Throws InputError.
    LimitedProcess(SpawnOptions options, const std::filesystem::path& standardInput,
                   std::filesystem::path scratchDirectory, ProcessLimits limits);
    LimitedProcess(const LimitedProcess&) = delete;
    LimitedProcess& operator=(const LimitedProcess&) = delete;
    ~LimitedProcess() { endProcess(); }

    /// These behave as those of ProgramProcess, but the outcome has no files.
    bool waitUntilReadable(int descriptor, const std::stop_token& stop);
    ProgramOutcome finish(bool shouldKill, const std::stop_token& stop);

private:
    using Clock = std::chrono::steady_clock;

    void monitorProcess() noexcept;
    void endProcess() noexcept;
    void readOutput(size_t pipeIndex);
    void drainOutput();
    bool hasExited() const;
    void checkProcessLimits();
    void checkFileLimits(uint64_t unlinkedFileBytes);
    void reportExceededLimit(const std::string& clause);
    void killProcessTree() const noexcept;

    ProcessLimits limits_;
    std::filesystem::path scratchDirectory_;
    DirectoryUsage initialUsage_;
    FileDescriptor endEvent_;  ///< Either thread signals it to end the other's wait.
    int processId_ = -1;
    Clock::duration waitedTime_{};

    /// Reads the output and checks the limits, also while the owner serves a call. Until it is joined, only
    /// it accesses the members below.
    std::thread monitor_;
    std::array<FileDescriptor, 2> pipes_;  ///< Standard output and standard error, until their end.
    ProgramOutcome outcome_;
    std::exception_ptr monitorError_;
};

}  // namespace launchscope::builder
