#pragma once

#include <QProcess>
#include <chrono>
#include <deque>

#include "remote/frames.h"
#include "serialization/codec.h"
#include "support/task_control.h"

namespace launchscope::remote {

/// The connection failed and cannot be reused. what() is a complete sentence.
class ConnectionLostError : public InputError {
public:
    using InputError::InputError;
};

/// A transport command, such as ssh, and the remote engine that it started. All calls must come from one
/// thread, and may throw ConnectionLostError.
class RemoteConnection {
public:
    RemoteConnection(std::string command, std::chrono::milliseconds idleTimeout);
    /// Terminates the command, which also ends its running or queued cluster job.
    ~RemoteConnection();

    /// Returns the remote machine's description. Waits without a timeout, as the job may be queued, and
    /// reports the command's log lines as progress. May be called again after it throws Cancelled.
    const Machine& getMachine(const TaskControl& control);

    /// Whether the command has exited after a successful connection.
    bool isDisconnected();
    void send(const record::Message& message);
    /// Throws Cancelled.
    record::Message receive(const TaskControl& control);

private:
    using Clock = std::chrono::steady_clock;

    void pollProcess(const TaskControl& control);
    void handleLogLine(const std::string& line, const TaskControl& control);
    void handleHandshake(const std::string& version);
    [[noreturn]] void throwConnectionLost(std::string_view what) const;

    std::string command_;
    std::chrono::milliseconds idleTimeout_;
    QProcess process_;
    FrameReader output_{FrameDirection::Reply};
    FrameReader errors_{FrameDirection::Reply};
    record::Encoder encoder_;
    record::Decoder decoder_;
    record::Decoder::PendingRequestFiles pendingRequestFiles_;
    std::deque<std::string> logLines_;  ///< The most recent lines, quoted in connection errors.
    bool hasHandshake_ = false;
    std::optional<Machine> machine_;
    Clock::time_point lastActivityTime_;
};

}  // namespace launchscope::remote
