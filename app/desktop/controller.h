#pragma once

#include "desktop/worker.h"
#include "options/view_settings.h"
#include "window/main_window.h"

namespace launchscope {

/// A window and the worker that answers its requests.
class Controller : public QObject {
    Q_OBJECT

public:
    explicit Controller(std::vector<WorkloadInfo> workloads = listWorkloads(),
                        std::function<Runner()> runnerFactory = makeLocalRunner);

    ui::MainWindow& getWindow() { return window_; }
    /// Returns the id of the task that the last control change started.
    uint64_t getLatestTaskId() const { return latestTaskId_; }

signals:
    /// Emitted when the index map has been painted from a snapshot of task `taskId`.
    void indexMapPainted(uint64_t taskId);

private:
    uint64_t latestTaskId_ = 0;
    uint64_t shownTaskId_ = 0;
    Worker worker_;
    ui::MainWindow window_;
};

}  // namespace launchscope
