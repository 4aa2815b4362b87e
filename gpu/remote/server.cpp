#include "remote/server.h"

#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include <unistd.h>

#include "engine/failure.h"
#include "remote/frames.h"
#include "serialization/codec.h"
#include "support/latest_task_queue.h"
#include "support/sleep.h"

namespace launchscope::remote {
namespace {

using record::Message;
using record::MessageKind;

constexpr auto kProgressInterval = std::chrono::milliseconds(100);

/// The calling thread runs tasks, a second reads requests, and a third reports progress.
class Server {
public:
    Server(const Runner& runner, const Streams& streams) : runner_(runner), streams_(streams) {}

    void serve() {
        streams_.write(formatHandshake());
        const std::jthread reporting([this](const std::stop_token& quit) { reportProgress(quit); });
        std::future<void> reading = std::async(std::launch::async, [this] { readRequests(); });
        reply({}, {.kind = MessageKind::Machine, .machine = runner_.getMachine({})});
        while (const auto queued = tasks_.take()) handleRequest(queued->task, queued->stop);
        reading.get();
    }

private:
    void readRequests() try {
        FrameReader frames(FrameDirection::Request);
        record::Decoder decoder;
        for (std::string bytes; !(bytes = streams_.read()).empty();) {
            frames.add(bytes);
            while (const std::optional<StreamItem> item = frames.next()) {
                if (item->kind != StreamItem::Kind::Frame) continue;
                Message message = decoder.decode(record::unpack(item->bytes));
                tasks_.replace(message.request || message.plan ? std::optional(std::move(message))
                                                               : std::nullopt);
            }
        }
        tasks_.close();
    } catch (...) {
        tasks_.close();
        throw;
    }

    void setProgress(std::optional<Message> progress) {
        const std::scoped_lock lock(mutex_);
        progress_ = std::move(progress);
    }

    /// Also reports unchanged progress, so that the client can treat silence as a lost connection.
    void reportProgress(const std::stop_token& quit) {
        while (sleepUnlessStopped(kProgressInterval, quit)) {
            std::unique_lock lock(mutex_);
            if (!progress_) continue;
            const record::Packet packet = record::Encoder().encode(*progress_);
            lock.unlock();
            write(packet);
        }
    }

    void handleRequest(const Message& request, const std::stop_token& stop) {
        setProgress(Message{.kind = MessageKind::Progress, .taskId = request.taskId, .text = "Starting"});
        const TaskControl control{stop, [this](std::string_view phase, double fraction) {
                                      const std::scoped_lock lock(mutex_);
                                      progress_.value().text = phase;
                                      progress_.value().fraction = fraction;
                                  }};
        Message finalReply{.kind = MessageKind::Done};
        if (const std::optional<Failure> failure =
                captureFailure([&] { runTask(request, control, finalReply); })) {
            finalReply = {.kind = MessageKind::Failed,
                          .text = failure->text,
                          .diagnostics = failure->diagnostics,
                          .kernels = failure->kernels};
        }
        if (!stop.stop_requested()) reply(request, std::move(finalReply));
        setProgress({});
    }

    void runTask(const Message& request, const TaskControl& control, Message& finalReply) {
        const auto shouldSend = [&](const auto& snapshot) {
            return !snapshot.finished && !control.stop.stop_requested();
        };
        if (request.plan) {
            finalReply.sweep = runner_.sweep(*request.plan, control, [&](const Sweep& sweep) {
                if (shouldSend(sweep)) reply(request, {.kind = MessageKind::Snapshot, .sweep = sweep});
            });
        } else if (request.request) {
            finalReply.result = runner_.run(*request.request, control, [&](const LaunchResult& result) {
                if (shouldSend(result)) reply(request, {.kind = MessageKind::Snapshot, .result = result});
            });
        }
    }

    void reply(const Message& request, Message message) {
        message.taskId = request.taskId;
        write(encoder_.encode(message, record::listDataFiles(request)));
        // The engine keeps a workload's reference, but not the outputs of a user's kernel.
        if (message.result) lastSentTrace_ = message.result->request.file ? message.result->trace : nullptr;
    }

    void write(const record::Packet& packet) {
        const std::string frame = encodeFrame(packet, FrameDirection::Reply);
        const std::scoped_lock lock(writeMutex_);
        streams_.write(frame);
    }

    const Runner& runner_;
    const Streams& streams_;
    record::Encoder encoder_;
    std::shared_ptr<const Trace>
        lastSentTrace_;  ///< Kept alive, so that the next trace is sent as a difference.
    std::mutex writeMutex_;

    LatestTaskQueue<Message> tasks_;
    std::mutex mutex_;                 ///< Guards progress_.
    std::optional<Message> progress_;  ///< The progress of the running task.
};

}  // namespace

void serve(const Runner& runner, const Streams& streams) {
    Server(runner, streams).serve();
}

void serveStandardStreams() {
    // The driver writes a kernel's printf to standard output, where it could corrupt a frame.
    std::FILE* output = fdopen(dup(fileno(stdout)), "wb");
    if (output == nullptr) throw InputError("The engine has no standard output.");
    dup2(fileno(stderr), fileno(stdout));
    const auto readSome = [] {
        std::string bytes(size_t{1} << 16, '\0');
        bytes.resize(std::max<int64_t>(read(fileno(stdin), bytes.data(), bytes.size()), 0));
        return bytes;
    };
    serve(makeLocalRunner(), {readSome, [output](std::string_view bytes) {
                                  std::fwrite(bytes.data(), 1, bytes.size(), output);
                                  std::fflush(output);
                              }});
}

}  // namespace launchscope::remote
