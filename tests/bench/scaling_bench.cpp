// Every workload through the command line, as a whole process: its time, its memory, and how both grow.

#include <QCoreApplication>
#include <QProcess>
#include <cmath>

#include "data/launch_format.h"
#include "data/run_limits.h"
#include "execution/kernel_invocation.h"
#include "execution/sampler.h"
#include "support/format.h"
#include "views/catalogue.h"
#include "window_driver.h"

namespace launchscope {
namespace {

struct ProcessCost {
    double ms = HUGE_VAL;
    double megabytes = 0;
};

/// Returns the process's time and peak memory, or nothing if it rejects its input (exit status 2).
std::optional<ProcessCost> measureProcess(const QString& program, const QStringList& arguments) {
    ProcessCost cost;
    QProcess process;
    const Stopwatch stopwatch;
    process.start(QCoreApplication::applicationDirPath() + "/" + program, arguments);
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(1))
        cost.megabytes = std::max(cost.megabytes, readPeakMegabytes(toString(process.processId())));
    cost.ms = stopwatch.ms();
    if (process.exitStatus() != QProcess::NormalExit)
        throw std::runtime_error(arguments.join(' ').toStdString() + " crashed");
    return process.exitCode() > 1 ? std::nullopt : std::optional(cost);
}

/// Measures a run with --no-timing.
std::optional<ProcessCost> measureRun(const std::string& workload, const Dim3& n, BackendChoice backend) {
    return measureProcess("launchscope",
                          {"run", workload.c_str(), "--no-timing", "--backend",
                           std::string(getEnumName(backend)).c_str(), "--n", formatSize(n).c_str()});
}

/// Returns the lower time and the higher peak memory of two runs.
ProcessCost measureBestOfTwo(const std::string& workload, const Dim3& n, BackendChoice backend) {
    const ProcessCost firstRun = measureRun(workload, n, backend).value();
    const ProcessCost secondRun = measureRun(workload, n, backend).value();
    return {std::min(firstRun.ms, secondRun.ms), std::max(firstRun.megabytes, secondRun.megabytes)};
}

/// Returns an N for about `elements` elements. For matmul, the multiplication count is scaled instead.
Dim3 computeProblemSize(const WorkloadInfo& workload, double elements) {
    if (workload.defaults.n.rank() == 1) return {uint64_t(elements)};
    const auto side =
        uint64_t(workload.name.starts_with("matmul") ? std::cbrt(10 * elements) : std::sqrt(elements));
    return {side, side};
}

/// Returns the peak memory divided by the buffers' size, or 0 up to 150 MB, where fixed costs dominate.
double computeMemoryRatio(const ProcessCost& cost, const WorkloadInfo& workload, const Dim3& n) {
    const LaunchResult small = Engine().run({.workload = workload.name,
                                             .n = computeProblemSize(workload, 1e4),
                                             .backend = BackendChoice::Cpu,
                                             .timing = false});
    double megabytes = 0;
    for (const KernelBuffer& buffer : small.invocation->buffers)
        megabytes += double(buffer.bytes()) * double(n.volume()) / double(small.launch.elements()) / 1e6;
    return cost.megabytes > 150 ? cost.megabytes / megabytes : 0;
}

/// Excludes workloads with a fixed grid, and the faulty variants, which run the same code.
std::vector<WorkloadInfo> listScalableWorkloads() {
    std::vector<WorkloadInfo> workloads = listWorkloads();
    std::erase_if(workloads, [](const WorkloadInfo& workload) {
        return workload.defaults.grid.blocks.has_value() || workload.name.ends_with("-broken");
    });
    return workloads;
}

void everyWorkload(benchmark::State& state, BackendChoice backend) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    WorstCaseReporter worst(HUGE_VAL);
    double megabytes = 0;
    for (const WorkloadInfo& workload : listWorkloads()) {
        const ProcessCost cost =
            measureBestOfTwo(workload.name, getLectureSize(workload.defaults.n), backend);
        worst.add(workload.name, cost.ms);
        megabytes = std::max(megabytes, cost.megabytes);
    }
    state.counters["peak_MB"] = megabytes;
    if (backend == BackendChoice::Gpu)
        state.counters["plain_cuda_MB"] =
            measureProcess("launchscope_peers", {"harness", "1000", "512"}).value().megabytes;
    worst.reportTo(state);
}

/// Measures growth from N / 10 to N, the argument. The label names the workloads that miss a target.
void tenfold(benchmark::State& state, BackendChoice backend) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    const auto elements = double(state.range(0));
    std::vector<double> times;
    std::string misses;
    for (const WorkloadInfo& workload : listScalableWorkloads()) {
        const Dim3 n = computeProblemSize(workload, elements);
        const ProcessCost large = measureBestOfTwo(workload.name, n, backend);
        const double growth =
            large.ms /
            measureBestOfTwo(workload.name, computeProblemSize(workload, elements / 10), backend).ms;
        const double memory = computeMemoryRatio(large, workload, n);
        if (growth > 12) misses += formatText("{} {:.1f}x the time, ", workload.name, growth);
        if (memory > 3) misses += formatText("{} {:.1f}x its buffers, ", workload.name, memory);
        state.counters["most_growth"] = std::max<double>(state.counters["most_growth"], growth);
        state.counters["most_times_buffers"] = std::max<double>(state.counters["most_times_buffers"], memory);
        times.push_back(large.ms);
    }
    state.counters["worst_ms"] = std::ranges::max(times);
    state.SetLabel(misses);
    reportTime(state, summariseSamples(times).ms);
}

/// Runs kMaxElements, halved until it fits in memory, and reports the command line's time. The window then
/// runs the same launch and opens each view.
void atTheLimit(benchmark::State& state, const WorkloadInfo& workload, BackendChoice backend) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    Dim3 n;
    std::optional<ProcessCost> cost;
    for (uint64_t elements = kMaxElements; !cost && elements != 0; elements /= 2)
        cost = measureRun(workload.name, n = computeProblemSize(workload, double(elements)), backend);
    state.counters["times_buffers"] = computeMemoryRatio(cost.value(), workload, n);
    WindowDriver driver;
    const Request request{.workload = workload.name, .n = n, .backend = backend, .timing = false};
    state.counters["window_ms"] = driver.measureMsToPaint([&] { driver.getWindow().setRequest(request); });
    double slowest = 0;
    for (const ui::Figure* figure : ui::getAllFigures()) {
        const double before = getThreadCpuMs();
        driver.getWindow().showSingleView(figure->getName());
        driver.processEventsFor(20);
        slowest = std::max(slowest, getThreadCpuMs() - before);
    }
    state.counters["slowest_view_ms"] = slowest;
    state.SetLabel(formatSize(n));
    reportTime(state, cost->ms);
}

const bool kLimitsRegistered = [] {
    for (const BackendChoice backend : {BackendChoice::Cpu, BackendChoice::Gpu}) {
        for (const WorkloadInfo& workload : listScalableWorkloads()) {
            const std::string name = formatText("atTheLimit/{}/{}", getEnumName(backend), workload.name);
            benchmark::RegisterBenchmark(name.c_str(), atTheLimit, workload, backend)
                ->Apply(configureSingleReport);
        }
    }
    return true;
}();

BENCHMARK_CAPTURE(everyWorkload, cpu, BackendChoice::Cpu)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(everyWorkload, gpu, BackendChoice::Gpu)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tenfold, cpu, BackendChoice::Cpu)->Arg(20'000'003)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(tenfold, gpu, BackendChoice::Gpu)->Arg(60'000'011)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
