#include "desktop/controller.h"

#include "desktop/desktop.h"
#include "panels/launch_panel.h"
#include "remote/remote_runner.h"

namespace launchscope {

Controller::Controller(std::vector<WorkloadInfo> workloads, std::function<Runner()> runnerFactory)
    : worker_(std::move(runnerFactory)), window_(std::move(workloads)) {
    using ui::MainWindow;
    connect(&window_, &MainWindow::requested, this, [this](const Request& request) {
        // A no-op task still cancels earlier tasks and enumerates the devices.
        const Worker::Task noOpTask = [](Runner&, const TaskControl&, const Engine::Publish&) {};
        latestTaskId_ = window_.isOpeningRecording() ? worker_.submit(noOpTask) : worker_.submit(request);
    });
    connect(&window_.getLaunchPanel(), &ui::LaunchPanel::remoteCommandChosen, this,
            [this](const QString& command) {
                worker_.replaceRunner([command] { return makeRunner({command.toStdString()}); });
            });
    connect(&window_, &MainWindow::sweepRequested, this,
            [this](const SweepPlan& plan) { worker_.submit(plan); });
    connect(&window_, &MainWindow::boundarySizesRequested, this,
            [this](const Request& request) { latestTaskId_ = worker_.submitBoundarySizes(request); });
    connect(&worker_, &Worker::boundarySizeFinished, &window_, &MainWindow::showBoundarySizeResult);
    connect(&worker_, &Worker::sourceRejected, &window_, &MainWindow::showSourceErrors);
    connect(&worker_, &Worker::sweepUpdated, &window_, &MainWindow::showSweep);
    connect(&window_, &MainWindow::cancelRequested, &worker_, &Worker::cancel);
    connect(&window_, &MainWindow::indexMapPainted, this, [this] {
        if (shownTaskId_ != 0) emit indexMapPainted(shownTaskId_);
    });
    connect(&worker_, &Worker::machineFound, &window_, &MainWindow::showMachine);
    connect(&worker_, &Worker::progressChanged, &window_, &MainWindow::showProgress);
    connect(&worker_, &Worker::failed, &window_, &MainWindow::showFailure);
    connect(&worker_, &Worker::cancelled, &window_, &MainWindow::showCancelled);
    connect(&worker_, &Worker::resultPublished, this,
            [this](uint64_t taskId, const LaunchResult& snapshot, const ui::TimelineCache& timelineCache) {
                shownTaskId_ = taskId;
                window_.showResult(snapshot, &timelineCache);
            });
}

Request getDefaultRequest() {
    return {.workload = "add", .n = Dim3{1000}, .block = Dim3{256}};
}

}  // namespace launchscope
