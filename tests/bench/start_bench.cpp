// The window as a whole process: the time to its first paint, and its peak memory.

#include <QCoreApplication>
#include <QProcess>
#include <QTabBar>
#include <iostream>

#include "execution/sampler.h"
#include "window_driver.h"

namespace launchscope {
namespace {

void windowStart(benchmark::State& state, BackendChoice backend) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    std::vector<double> times;
    double megabytes = 0;
    for (int run = 0; run < 5; ++run) {
        QProcess process;
        if (backend == BackendChoice::Cpu)
            process.setEnvironment(QProcess::systemEnvironment() << "CUDA_VISIBLE_DEVICES=");
        const Stopwatch stopwatch;
        process.start(QCoreApplication::applicationFilePath(), {kWindowModeArgument});
        if (!process.waitForReadyRead()) return state.SkipWithError("The window painted nothing.");
        times.push_back(stopwatch.ms());
        process.waitForFinished();
        megabytes = std::max(megabytes, process.readAll().trimmed().toDouble());
    }
    state.counters["worst_ms"] = std::ranges::max(times);
    state.counters["peak_MB"] = megabytes;
    reportTime(state, summariseSamples(times).ms);
}

BENCHMARK_CAPTURE(windowStart, cpu, BackendChoice::Cpu)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowStart, gpu, BackendChoice::Gpu)->Apply(configureSingleReport);

}  // namespace

/// Prints an empty line at the first paint, and then the peak memory after visiting all workloads and tabs.
int runWindowMode() {
    {
        const TemporaryHomeDirectory home;
        Application application;
        QEventLoop loop;
        QObject::connect(&application.getController(), &Controller::indexMapPainted, &loop,
                         &QEventLoop::quit);
        application.getWindow().showNormal();
        application.getWindow().resize(1920, 1080);
        loop.exec();
        std::cout << '\n' << std::flush;
    }
    WindowDriver driver;
    auto* tabs = driver.getWindow().findChild<QTabBar*>();
    int turn = 0;
    for (const WorkloadInfo& workload : listWorkloads()) {
        tabs->setCurrentIndex(turn++ % tabs->count());
        driver.run({.workload = workload.name, .n = getLectureSize(workload.defaults.n)});
    }
    std::cout << readPeakMegabytes("self");
    return 0;
}

}  // namespace launchscope
