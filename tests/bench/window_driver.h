#pragma once

#include <QEventLoop>
#include <functional>

#include "bench.h"
#include "desktop/application.h"
#include "temporary_home_directory.h"

namespace launchscope {

/// Returns the CPU time of the calling thread, which is independent of system load.
double getThreadCpuMs();

/// Returns `defaultSize`, or the default request's size if `defaultSize` exceeds 65,536 elements.
Dim3 getLectureSize(const Dim3& defaultSize);

/// Drives the real window at 1920x1080. The waiting functions throw if a run fails.
class WindowDriver {
public:
    WindowDriver();

    ui::MainWindow& getWindow() { return application_.getWindow(); }
    Document& getDocument() { return application_.getDocument(); }
    const ui::Scene& getScene() { return getWindow().getModel().getScene(); }
    QString getPath(const QString& name) const { return home_.getPath(name); }

    /// Returns the time from `change` until the index map shows the launch that it started.
    double measureMsToPaint(const std::function<void()>& change);
    /// Runs `request`, and returns when its trace and timing have finished.
    void run(const Request& request);
    void waitUntil(const std::function<bool()>& done);
    void processEventsFor(int ms);

private:
    std::string getStatusText();

    TemporaryHomeDirectory home_;
    Application application_;
};

/// Reports the slowest of several cases. The label names that case and every case above `targetMs`.
class WorstCaseReporter {
public:
    explicit WorstCaseReporter(double targetMs) : targetMs_(targetMs) {}

    /// `busyMs` is the CPU time of the UI thread, or 0 if unknown.
    void add(const std::string& name, double ms, double busyMs = 0);
    void reportTo(benchmark::State& state);

private:
    double targetMs_;
    double busyMs_ = 0;
    std::vector<std::pair<double, std::string>> cases_;
};

}  // namespace launchscope
