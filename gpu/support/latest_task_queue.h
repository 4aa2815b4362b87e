#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace launchscope {

/// Passes tasks to the one thread that runs them. A new task stops the running one, and replaces a waiting
/// one.
template <class Task>
class LatestTaskQueue {
public:
    struct TakenTask {
        Task task;
        std::stop_token stop;
    };

    /// An empty `task` only cancels.
    void replace(std::optional<Task> task) {
        const std::scoped_lock lock(mutex_);
        std::exchange(stop_, {}).request_stop();
        waiting_ = std::move(task);
        changed_.notify_one();
    }

    /// Cancels the running task, and makes every later take() return nothing.
    void close() {
        const std::scoped_lock lock(mutex_);
        stop_.request_stop();
        closed_ = true;
        changed_.notify_one();
    }

    /// Waits for a task. Returns nothing once the queue is closed.
    std::optional<TakenTask> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return waiting_ || closed_; });
        if (closed_) return std::nullopt;
        return TakenTask{std::exchange(waiting_, std::nullopt).value(), stop_.get_token()};
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Task> waiting_;
    std::stop_source stop_;
    bool closed_ = false;
};

}  // namespace launchscope
