#include "builder/limited_process.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <limits>

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.h"
#include "support/format.h"

namespace launchscope::builder {
namespace {

constexpr std::chrono::milliseconds kLimitCheckInterval{50};
constexpr int kPollTimeoutMs = 20;
/// Without a sandbox, a process that left the process group can keep the pipes open.
constexpr std::chrono::milliseconds kDrainTimeout{500};

bool hasPendingBytes(const pollfd& entry) {
    if ((entry.revents & POLLHUP) == 0) return (entry.revents & POLLIN) != 0;
    int byteCount = 0;
    return ioctl(entry.fd, FIONREAD, &byteCount) == 0 && byteCount > 0;
}

}  // namespace

uint64_t getDefaultMemoryLimit() {
    const uint64_t physicalBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return std::min(uint64_t{8} << 30, physicalBytes / 2);
}

LimitedProcess::LimitedProcess(SpawnOptions options, const std::filesystem::path& standardInput,
                               std::filesystem::path scratchDirectory, ProcessLimits limits)
    : limits_(std::move(limits)),
      scratchDirectory_(std::move(scratchDirectory)),
      initialUsage_(measureDirectory(scratchDirectory_, std::numeric_limits<uint64_t>::max())
                        .value_or(DirectoryUsage{})),
      endEvent_(eventfd(0, EFD_CLOEXEC)) {
    const FileDescriptor input(open(standardInput.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<FileDescriptor, 2> writeEnds;
    for (size_t index = 0; index < pipes_.size(); ++index) {
        std::array ends{-1, -1};
        if (input.get() < 0 || endEvent_.get() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
            throw InputError(
                formatText("{} could not be started: {}.", limits_.subject, std::strerror(errno)));
        pipes_[index] = FileDescriptor(ends[0]);
        writeEnds[index] = FileDescriptor(ends[1]);
    }
    options.descriptors.insert(options.descriptors.begin(),
                               {input.get(), writeEnds[0].get(), writeEnds[1].get()});
    options.maxFileBytes = initialUsage_.bytes + limits_.writtenBytes + 1;
    processId_ = spawnProcess(options);
    try {
        monitor_ = std::thread([this] { monitorProcess(); });
    } catch (...) {
        killProcessTree();
        waitpid(processId_, nullptr, 0);
        throw;
    }
}

bool LimitedProcess::waitUntilReadable(int descriptor, const std::stop_token& stop) {
    for (Clock::time_point previousTime = Clock::now(); monitor_.joinable();) {
        std::array<pollfd, 2> entries{{{descriptor, POLLIN, 0}, {endEvent_.get(), POLLIN, 0}}};
        poll(entries.data(), entries.size(), kPollTimeoutMs);
        const Clock::time_point time = Clock::now();
        waitedTime_ += time - std::exchange(previousTime, time);
        if (stop.stop_requested()) {
            endProcess();
            throw Cancelled();
        }
        if (entries[1].revents != 0) {
            endProcess();
        } else if (std::chrono::duration<double>(waitedTime_).count() >=
                   static_cast<double>(limits_.timeoutSeconds)) {
            endProcess();
            reportExceededLimit(
                formatText("ran for longer than the timeout of {} s", limits_.timeoutSeconds));
        } else if (hasPendingBytes(entries[0])) {
            return true;
        } else if (entries[0].revents != 0) {
            descriptor = -1;
        }
    }
    return false;
}

ProgramOutcome LimitedProcess::finish(bool shouldKill, const std::stop_token& stop) {
    if (shouldKill) endProcess();
    waitUntilReadable(-1, stop);
    if (monitorError_) std::rethrow_exception(monitorError_);
    drainOutput();
    checkFileLimits(0);
    return std::move(outcome_);
}

void LimitedProcess::monitorProcess() noexcept {
    try {
        for (Clock::time_point checkTime = Clock::now() + kLimitCheckInterval;
             outcome_.exceededLimit.empty();) {
            // The pipes close just before the process exits.
            const bool isExiting = pipes_[0].get() < 0 && pipes_[1].get() < 0;
            std::array<pollfd, 3> entries{
                {{pipes_[0].get(), POLLIN, 0}, {pipes_[1].get(), POLLIN, 0}, {endEvent_.get(), POLLIN, 0}}};
            poll(entries.data(), entries.size(), isExiting ? 1 : kPollTimeoutMs);
            for (size_t index = 0; index < pipes_.size(); ++index) {
                if (entries[index].revents != 0) readOutput(index);
            }
            if (entries[2].revents != 0 || hasExited()) break;
            if (Clock::now() < checkTime) continue;
            checkProcessLimits();
            checkTime = Clock::now() + kLimitCheckInterval;
        }
    } catch (...) {
        monitorError_ = std::current_exception();
    }
    killProcessTree();
    eventfd_write(endEvent_.get(), 1);
}

void LimitedProcess::endProcess() noexcept {
    if (!monitor_.joinable()) return;
    eventfd_write(endEvent_.get(), 1);
    monitor_.join();
    int status = 0;
    while (waitpid(processId_, &status, 0) < 0 && errno == EINTR) continue;
    outcome_.exitStatus = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void LimitedProcess::readOutput(size_t pipeIndex) {
    std::array<char, 1 << 16> chunk;
    const ssize_t byteCount = read(pipes_[pipeIndex].get(), chunk.data(), chunk.size());
    if (byteCount < 0 && errno == EINTR) return;
    if (byteCount <= 0) {
        pipes_[pipeIndex] = FileDescriptor();
        return;
    }
    const uint64_t freeBytes =
        limits_.outputBytes - outcome_.standardOutput.size() - outcome_.standardError.size();
    (pipeIndex == 0 ? outcome_.standardOutput : outcome_.standardError)
        .append(chunk.data(), std::min<uint64_t>(byteCount, freeBytes));
    if (std::cmp_greater(byteCount, freeBytes))
        reportExceededLimit(
            formatText("printed more than the limit of {}", formatBytes(limits_.outputBytes)));
}

void LimitedProcess::drainOutput() {
    const Clock::time_point deadline = Clock::now() + kDrainTimeout;
    for (size_t index = 0; index < pipes_.size(); ++index) {
        while (pipes_[index].get() >= 0) {
            pollfd entry{pipes_[index].get(), POLLIN, 0};
            if (poll(&entry, 1, kPollTimeoutMs) > 0) readOutput(index);
            if (Clock::now() > deadline) break;
        }
    }
}

bool LimitedProcess::hasExited() const {
    siginfo_t information{};
    // The process is not reaped yet, so that its id still names its process group.
    return waitid(P_PID, processId_, &information, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           information.si_pid != 0;
}

void LimitedProcess::checkProcessLimits() {
    const ProcessTreeUsage usage = measureProcessTree(processId_);
    if (usage.processIds.size() > limits_.processCount)
        reportExceededLimit(formatText("started more than the limit of {} processes", limits_.processCount));
    if (usage.threadCount > limits_.threadCount)
        reportExceededLimit("started more than the limit of " + formatCount(limits_.threadCount, "thread"));
    if (usage.residentBytes > limits_.residentBytes) {
        reportExceededLimit(
            formatText("used more than the limit of {} of host memory", formatBytes(limits_.residentBytes)));
    }
    checkFileLimits(usage.unlinkedFileBytes);
}

void LimitedProcess::checkFileLimits(uint64_t unlinkedFileBytes) {
    const auto usage = measureDirectory(scratchDirectory_, initialUsage_.entryCount + limits_.fileCount);
    if (!usage) {
        reportExceededLimit(
            formatText("created more than the limit of {}, or a directory that cannot be read",
                       formatCount(limits_.fileCount, "file")));
    } else if (usage->bytes + unlinkedFileBytes > initialUsage_.bytes + limits_.writtenBytes) {
        reportExceededLimit(
            formatText("wrote more than the limit of {} to files", formatBytes(limits_.writtenBytes)));
    }
}

void LimitedProcess::reportExceededLimit(const std::string& clause) {
    if (outcome_.exceededLimit.empty())
        outcome_.exceededLimit = formatText("{} {}.", limits_.subject, clause);
}

void LimitedProcess::killProcessTree() const noexcept {
    // The sandbox's init process is in another process group. Killing it kills all that the sandbox holds.
    kill(-processId_, SIGSTOP);
    try {
        for (const int processId : measureProcessTree(processId_).processIds) kill(processId, SIGKILL);
    } catch (const std::bad_alloc&) {
        kill(processId_, SIGKILL);
    }
    kill(-processId_, SIGKILL);
}

}  // namespace launchscope::builder
