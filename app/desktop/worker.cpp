#include "desktop/worker.h"

#include <atomic>
#include <chrono>
#include <utility>

#include "engine/failure.h"
#include "support/error.h"

namespace launchscope {
namespace {

/// Rate-limits progress reports to one per 50 ms, but passes every phase change. Thread-safe.
class Throttle {
public:
    bool shouldReport(std::string_view phase) {
        const size_t hash = std::hash<std::string_view>()(phase);
        if (phaseHash_ != hash && phaseHash_.exchange(hash) != hash) return true;
        const Clock::time_point now = Clock::now();
        Clock::time_point nextReportTime = nextReportTime_;
        return now >= nextReportTime &&
               nextReportTime_.compare_exchange_strong(nextReportTime, now + std::chrono::milliseconds(50));
    }

private:
    using Clock = std::chrono::steady_clock;
    std::atomic<Clock::time_point> nextReportTime_{};
    std::atomic<size_t> phaseHash_{};
};

std::string formatMachineName(const Machine& machine) {
    std::string name = machine.cpu.name + "\n" + machine.noGpuReason;
    for (const Device& gpu : machine.gpus) name += "\n" + gpu.name;
    return name;
}

void runRequest(const Request& request, Runner& runner, const TaskControl& control,
                const Engine::Publish& publish) {
    publish(runner.run(request, control, [&](const LaunchResult& snapshot) {
        if (!snapshot.finished) publish(snapshot);
    }));
}

}  // namespace

Worker::Worker(std::function<Runner()> runnerFactory)
    : runnerFactory_(std::move(runnerFactory)), thread_([this] { runTaskLoop(); }) {}

Worker::~Worker() {
    tasks_.close();
}

uint64_t Worker::submit(Task task) {
    activeTaskId_ = ++lastTaskId_;
    tasks_.replace(QueuedTask{activeTaskId_, std::move(task)});
    return activeTaskId_;
}

uint64_t Worker::submit(const Request& request) {
    return submit(Task(std::bind_front(runRequest, request)));
}

uint64_t Worker::submitBoundarySizes(const Request& request) {
    const uint64_t taskId = lastTaskId_ + 1;
    return submit(
        [this, taskId, request](Runner& runner, const TaskControl& control, const Engine::Publish& publish) {
            launchscope::runBoundarySizes(
                request, runner.makeBlockingRun(), control, [&](const LaunchResult& trial) {
                    postIfActive(taskId, [this, trial] { emit boundarySizeFinished(trial); });
                });
            runRequest(request, runner, control, publish);
        });
}

uint64_t Worker::submit(const SweepPlan& plan) {
    const uint64_t taskId = lastTaskId_ + 1;
    return submit([this, taskId, plan](Runner& runner, const TaskControl& control, const Engine::Publish&) {
        runner.sweep(plan, control, [&](const Sweep& sweep) {
            postIfActive(taskId, [this, sweep] { emit sweepUpdated(sweep); });
        });
    });
}

void Worker::replaceRunner(std::function<Runner()> runnerFactory) {
    const std::scoped_lock lock(mutex_);
    runnerFactory_ = std::move(runnerFactory);
}

void Worker::cancel() {
    tasks_.replace({});
    if (std::exchange(activeTaskId_, 0) != 0) emit cancelled();
}

void Worker::runTaskLoop() {
    Runner runner;
    while (const auto taken = tasks_.take()) {
        const std::optional<Failure> failure =
            captureFailure([&] { executeTask(taken->task, taken->stop, runner); });
        postIfActive(taken->task.id, [this, failure] {
            activeTaskId_ = 0;
            if (!failure) return;
            const QString text = QString::fromStdString(failure->text);
            if (failure->isSourceError) emit sourceRejected(failure->diagnostics, failure->kernels);
            emit failed(failure->isSourceError ? text.section('\n', 0, 0) : text);
        });
    }
}

void Worker::executeTask(const QueuedTask& queuedTask, const std::stop_token& stop, Runner& runner) {
    std::unique_lock lock(mutex_);
    const std::function<Runner()> factory = std::exchange(runnerFactory_, nullptr);
    lock.unlock();
    if (factory) runner = factory();
    const uint64_t taskId = queuedTask.id;
    Throttle throttle;
    const auto progress = [&](std::string_view phase, double fraction) {
        if (!throttle.shouldReport(phase)) return;
        const QString name = QString::fromUtf8(phase.data(), qsizetype(phase.size()));
        postIfActive(taskId, [this, name, fraction] { emit progressChanged(name, fraction); });
    };
    const TaskControl control{stop, progress};
    // A new connection may reach a different cluster node.
    const auto emitMachineIfChanged = [this, machine = runner.getMachine(control)] {
        if (std::exchange(machineName_, formatMachineName(machine)) != formatMachineName(machine))
            emit machineFound(machine);
    };
    QMetaObject::invokeMethod(this, emitMachineIfChanged, Qt::QueuedConnection);
    throwIfStopped(stop);
    ui::TimelineCache timelineCache;
    queuedTask.task(runner, control, [&](const LaunchResult& snapshot) {
        timelineCache.prepare(snapshot);
        postIfActive(taskId, [this, taskId, snapshot, timelineCache] {
            emit resultPublished(taskId, snapshot, timelineCache);
        });
    });
}

void Worker::postIfActive(uint64_t taskId, std::function<void()> action) {
    const auto runIfActive = [this, taskId, action = std::move(action)] {
        if (taskId == activeTaskId_) action();
    };
    QMetaObject::invokeMethod(this, runIfActive, Qt::QueuedConnection);
}

}  // namespace launchscope
