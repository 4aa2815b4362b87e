#include "remote/remote_connection.h"

#include <QRegularExpression>

#include "support/host.h"
#include "support/text.h"
#include "support/version.h"

namespace launchscope::remote {
namespace {

constexpr int kPollIntervalMs = 2;
constexpr int kShutdownTimeoutMs = 500;
constexpr size_t kMaxLogLineCount = 3;

/// Returns the script that starts the remote engine, preferring an executable of this version. The remote
/// shell reads it from standard input, so it needs no quoting for ssh. It is one line, and nothing is sent
/// after it until the handshake, so the shell consumes no frame. `stty` matters only if the command allocated
/// a terminal.
std::string makeStartScript() {
    QString directory = QString::fromStdString(getExecutableDirectory().string());
    return formatText(
        R"(stty raw -echo 2>/dev/null; for exact in yes no; do for directory in '{}/' '' "$HOME/.local/bin/"; do )"
        R"(for program in "$directory"launchscope-engine "$directory"launchscope; do )"
        R"(command -v "$program" >/dev/null || continue; )"
        R"([ $exact = no ] || [ "`"$program" --version 2>&1`" = 'launchscope {}' ] && exec "$program" serve; )"
        R"(done; done; done; echo 'launchscope-engine was not found on the PATH or in ~/.local/bin.' >&2; exit 127)"
        "\n",
        directory.replace("'", R"('\'')").toStdString(), getProgramVersion());
}

/// Removes ANSI escapes, control characters and the task number that `srun --label` puts before every line.
std::string sanitizeLogLine(const std::string& line) {
    static const QRegularExpression controls(R"(^ *\d+: |\x1b\[[0-9;?]*[A-Za-z]|\p{Cc})");
    return QString::fromStdString(line).replace(controls, " ").simplified().left(300).toStdString();
}

}  // namespace

RemoteConnection::RemoteConnection(std::string command, std::chrono::milliseconds idleTimeout)
    : command_(std::move(command)), idleTimeout_(idleTimeout) {
    // `exec` makes the command the process that is terminated, and `env` takes its leading VAR=value words.
    process_.start("sh", {"-c", QString::fromStdString("exec env " + command_ + " sh")});
    if (!process_.waitForStarted())
        throwConnectionLost("could not be started: " + process_.errorString().toStdString());
    process_.write(makeStartScript().c_str());
}

RemoteConnection::~RemoteConnection() {
    process_.closeWriteChannel();
    if (hasHandshake_ && process_.waitForFinished(kShutdownTimeoutMs)) return;
    process_.terminate();
    if (process_.waitForFinished(kShutdownTimeoutMs)) return;
    process_.kill();
    process_.waitForFinished();
}

const Machine& RemoteConnection::getMachine(const TaskControl& control) {
    if (!hasHandshake_ && !logLines_.empty()) control.progress(logLines_.back(), 0);
    while (!machine_) machine_ = receive(control).machine;
    return *machine_;
}

bool RemoteConnection::isDisconnected() {
    if (!machine_) return false;
    // QProcess detects that the process has exited only inside a wait call.
    while (process_.waitForReadyRead(0)) {
    }
    return process_.state() != QProcess::Running;
}

void RemoteConnection::send(const record::Message& message) {
    pendingRequestFiles_[message.taskId] = record::listDataFiles(message);
    const std::string frame = encodeFrame(encoder_.encode(message), FrameDirection::Request);
    process_.write(frame.data(), std::ssize(frame));
    process_.waitForBytesWritten(0);
    lastActivityTime_ = Clock::now();
}

record::Message RemoteConnection::receive(const TaskControl& control) try {
    while (true) {
        const std::optional<StreamItem> item = output_.next();
        if (!item) {
            pollProcess(control);
        } else if (item->kind == StreamItem::Kind::Handshake) {
            handleHandshake(item->bytes);
        } else if (item->kind == StreamItem::Kind::LogLine) {
            handleLogLine(item->bytes, control);
        } else {
            record::require(hasHandshake_, "a frame arrived before the handshake");
            record::Message message = decoder_.decode(record::unpack(item->bytes), pendingRequestFiles_);
            pendingRequestFiles_.erase(
                pendingRequestFiles_.begin(),
                pendingRequestFiles_.lower_bound(message.taskId));  // Jobs are answered in order.
            lastActivityTime_ = Clock::now();
            return message;
        }
    }
} catch (const record::CorruptDataError& error) {
    throwConnectionLost(formatText("returned corrupt data: {}", error.what()));
} catch (const ConnectionLostError&) {
    throw;
} catch (const InputError& error) {
    throw ConnectionLostError(
        formatText("The remote result cannot be loaded on this machine. {}", error.what()));
}

void RemoteConnection::pollProcess(const TaskControl& control) {
    throwIfStopped(control.stop);
    const qint64 unsentByteCount = process_.bytesToWrite();
    if (process_.bytesAvailable() == 0) process_.waitForReadyRead(kPollIntervalMs);
    const bool hasExited = process_.state() == QProcess::NotRunning;
    const QByteArray bytes = process_.readAllStandardOutput();
    output_.add({bytes.data(), size_t(bytes.size())});
    errors_.add(process_.readAllStandardError().toStdString() + (hasExited ? "\n" : ""));
    while (const std::optional<StreamItem> line = errors_.next()) handleLogLine(line->bytes, control);
    if (!bytes.isEmpty() || process_.bytesToWrite() != unsentByteCount) {
        lastActivityTime_ = Clock::now();
        if (const auto fraction = output_.getReceivedFraction(); fraction && machine_)
            control.progress("Receiving", *fraction);
    } else if (hasExited) {
        const bool isNormalExit = process_.exitStatus() == QProcess::NormalExit;
        throwConnectionLost(
            formatText("{}{}", hasHandshake_ ? "was lost" : "ended before an engine answered",
                       isNormalExit ? formatText(", with exit status {}", process_.exitCode()) : ""));
    } else if (machine_ && Clock::now() - lastActivityTime_ > idleTimeout_) {
        throwConnectionLost(formatText("timed out: no data arrived for {:g} s",
                                       std::chrono::duration<double>(idleTimeout_).count()));
    }
}

void RemoteConnection::handleLogLine(const std::string& line, const TaskControl& control) {
    std::string text = sanitizeLogLine(line);
    if (text.empty()) return;
    if (!hasHandshake_) control.progress(text, 0);
    logLines_.push_back(std::move(text));
    if (logLines_.size() > kMaxLogLineCount) logLines_.pop_front();
}

void RemoteConnection::handleHandshake(const std::string& version) {
    logLines_.clear();
    if (std::exchange(hasHandshake_, true))
        throwConnectionLost("started several engines. With srun, add --ntasks=1");
    if (version != getProgramVersion()) {
        throwConnectionLost(formatText(
            "reached launchscope {}, but this is version {}. Install the same version on both machines",
            sanitizeLogLine(version), getProgramVersion()));
    }
}

void RemoteConnection::throwConnectionLost(std::string_view what) const {
    throw ConnectionLostError(
        formatText("The connection through \"{}\" {}.{}{}", command_, what,
                   logLines_.empty() ? "" : " Last output: ", joinValues(logLines_, " / ")));
}

}  // namespace launchscope::remote
