#include "window_driver.h"

#include <QLabel>
#include <QTimer>
#include <ctime>

#include "desktop/desktop.h"
#include "execution/sampler.h"
#include "support/text.h"

namespace launchscope {

double getThreadCpuMs() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return double(time.tv_sec) * 1e3 + double(time.tv_nsec) / 1e6;
}

Dim3 getLectureSize(const Dim3& defaultSize) {
    return defaultSize.volume() > 65'536 ? *getDefaultRequest().n : defaultSize;
}

WindowDriver::WindowDriver() {
    getWindow().showNormal();
    getWindow().resize(1920, 1080);
    run(getDefaultRequest());
}

double WindowDriver::measureMsToPaint(const std::function<void()>& change) {
    Controller& controller = application_.getController();
    QEventLoop loop;
    QObject::connect(&controller, &Controller::indexMapPainted, &loop,
                     [&, before = controller.getLatestTaskId()](uint64_t taskId) {
                         if (taskId == controller.getLatestTaskId() && taskId != before) loop.quit();
                     });
    const Stopwatch stopwatch;
    change();
    QTimer::singleShot(std::chrono::minutes(10), &loop, [&loop] { loop.exit(1); });
    if (loop.exec() != 0) throw std::runtime_error(getStatusText());
    return stopwatch.ms();
}

void WindowDriver::run(const Request& request) {
    getWindow().setRequest(request);
    waitUntil([&] { return getScene().result.finished && getScene().result.request == request; });
}

void WindowDriver::waitUntil(const std::function<bool()>& done) {
    do {
        processEventsFor(5);
        if (!getScene().resultIsCurrent && getWindow().findChild<QWidget*>("rerun")->isVisible())
            throw std::runtime_error(getStatusText());
    } while (!done());
}

std::string WindowDriver::getStatusText() {
    return getWindow().findChild<QLabel*>("status")->text().toStdString();
}

void WindowDriver::processEventsFor(int ms) {
    QEventLoop loop;
    QTimer::singleShot(ms, &getWindow(), [&loop] { loop.quit(); });
    loop.exec();
}

void WorstCaseReporter::add(const std::string& name, double ms, double busyMs) {
    cases_.emplace_back(
        ms, formatText("{} {:.0f}", name, ms) + (busyMs > 0 ? formatText(" ({:.0f})", busyMs) : ""));
    busyMs_ = std::max(busyMs_, busyMs);
}

void WorstCaseReporter::reportTo(benchmark::State& state) {
    std::ranges::sort(cases_, std::greater());
    std::string label;
    for (const auto& [ms, name] : cases_) {
        if (label.empty() || ms > targetMs_) label += (label.empty() ? "" : ", ") + name;
    }
    if (busyMs_ > 0) state.counters["busy_ms"] = busyMs_;
    state.SetLabel(label);
    state.counters["cases"] = double(cases_.size());
    state.counters["median_ms"] = cases_[cases_.size() / 2].first;
    reportTime(state, cases_.front().first);
}

}  // namespace launchscope
