#pragma once

#include <QObject>
#include <mutex>
#include <thread>

#include "data/sweep.h"
#include "engine/runner.h"
#include "scene/timeline_cache.h"
#include "support/latest_task_queue.h"

namespace launchscope {

/// The single thread that creates, uses and destroys the engine. Each new task cancels all earlier ones.
/// Signals are emitted on this object's thread, and only if their task is still the active one.
class Worker : public QObject {
    Q_OBJECT

public:
    using Task = std::function<void(Runner&, const TaskControl&, const Engine::Publish&)>;

    explicit Worker(std::function<Runner()> runnerFactory);
    /// Cancels, and waits for the engine to stop.
    ~Worker() override;

    /// Returns the task's id. Ids increase from 1.
    uint64_t submit(Task task);
    uint64_t submit(const Request& request);
    uint64_t submit(const SweepPlan& plan);
    /// Emits `boundarySizeFinished` for each size, and then runs the request itself.
    uint64_t submitBoundarySizes(const Request& request);
    /// Makes later tasks use a runner from `runnerFactory`.
    void replaceRunner(std::function<Runner()> runnerFactory);
    /// Emits `cancelled` at once if a task is active. No further signal is emitted for that task.
    void cancel();

signals:
    void machineFound(const launchscope::Machine& machine);
    void progressChanged(const QString& phase, double fraction);
    void resultPublished(uint64_t taskId, const launchscope::LaunchResult& snapshot,
                         const launchscope::ui::TimelineCache& timelineCache);
    void sweepUpdated(const launchscope::Sweep& sweep);
    void boundarySizeFinished(const launchscope::LaunchResult& trial);
    /// Emitted just before `failed` if the source does not compile.
    void sourceRejected(const std::vector<launchscope::Diagnostic>& diagnostics,
                        const std::vector<std::string>& kernels);
    void failed(const QString& reason);
    void cancelled();

private:
    struct QueuedTask {
        uint64_t id = 0;
        Task task;
    };

    void runTaskLoop();
    void executeTask(const QueuedTask& queuedTask, const std::stop_token& stop, Runner& runner);
    /// Queues `action` on this object's thread, and drops it if `taskId` is no longer active by then.
    void postIfActive(uint64_t taskId, std::function<void()> action);

    // These three members are accessed only on this object's thread.
    std::string machineName_;  ///< Identifies the last reported machine.
    uint64_t lastTaskId_ = 0;
    uint64_t activeTaskId_ = 0;  ///< 0 while no task is active.

    LatestTaskQueue<QueuedTask> tasks_;
    std::mutex mutex_;                       ///< Guards runnerFactory_.
    std::function<Runner()> runnerFactory_;  ///< Empty once it has been called.
    std::jthread thread_;                    ///< Declared last, so that it is joined first.
};

}  // namespace launchscope
