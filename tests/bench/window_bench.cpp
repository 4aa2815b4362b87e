// From a changed control or an edit to the painted index map, in the real window at 1920x1080.

#include <QPlainTextEdit>
#include <algorithm>

#include "execution/sampler.h"
#include "window_driver.h"

namespace launchscope {
namespace {

using Change = void (*)(Request&, uint64_t step);

void changeBlock(Request& request, uint64_t step) {
    request.block = Dim3{128 + 32 * (step % 13)};
}

void changeN(Request& request, uint64_t /*step*/) {
    --request.n->x;
}

/// Each change follows the last paint closely, while that run is still being timed, as in a slider drag.
void timeChanges(benchmark::State& state, BackendChoice backend,
                 const std::function<void(ui::MainWindow&, uint64_t step)>& change) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    WindowDriver driver;
    std::vector<double> times;
    for (uint64_t step = 0; step < (state.range(0) > 1 << 24 ? 8 : 42); ++step) {
        const double ms = driver.measureMsToPaint([&] { change(driver.getWindow(), step); });
        if (step >= 2) times.push_back(ms);
        driver.processEventsFor(step < 2 ? 1000 : 16);
    }
    state.counters["worst_ms"] = std::ranges::max(times);
    reportTime(state, summariseSamples(times).ms);
}

Request makeSizedRequest(const benchmark::State& state, BackendChoice backend) {
    return {.n = Dim3{static_cast<uint64_t>(state.range(0))}, .backend = backend};
}

void controlToPicture(benchmark::State& state, BackendChoice backend, Change change) {
    Request request = makeSizedRequest(state, backend);
    timeChanges(state, backend, [&](ui::MainWindow& window, uint64_t step) {
        change(request, step);
        window.setRequest(request);
    });
}

/// Each edit produces code that was never compiled before. The time includes the editor's debounce delay.
void editToPicture(benchmark::State& state, BackendChoice backend) {
    timeChanges(state, backend, [&](ui::MainWindow& window, uint64_t step) {
        if (step == 0) return window.setRequest(makeSizedRequest(state, backend));
        const QRegularExpression term(R"(\+ b\[i\][^;]*)");
        window.findChild<QPlainTextEdit*>("source")->document()->find(term).insertText(
            QString("+ b[i] * %1").arg(step));
    });
}

constexpr int kStepCount = 8;

/// Returns a size with the rank of `defaultSize` that has about `elements` elements after kStepCount
/// increments.
Dim3 computeScaledSize(const Dim3& defaultSize, int64_t elements) {
    if (elements == 0) return getLectureSize(defaultSize);
    if (defaultSize.rank() == 1) return {uint64_t(elements) - kStepCount};
    const auto side = uint64_t(std::sqrt(double(elements))) - kStepCount;
    return {side, side};
}

/// The median latency of each workload as N changes. The argument is N, or 0 for getLectureSize().
void windowWorkloads(benchmark::State& state, BackendChoice backend) {
    if (Engine engine; backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    WindowDriver driver;
    WorstCaseReporter worst(16);
    for (const WorkloadInfo& workload : listWorkloads()) {
        Request request{.workload = workload.name,
                        .n = computeScaledSize(workload.defaults.n, state.range(0)),
                        .backend = backend};
        std::vector<double> times;
        std::vector<double> busy;
        for (int step = 0; step < kStepCount; ++step) {
            const double before = getThreadCpuMs();
            const double ms = driver.measureMsToPaint([&] { driver.getWindow().setRequest(request); });
            if (step != 0) times.push_back(ms);
            if (step != 0) busy.push_back(getThreadCpuMs() - before);
            driver.processEventsFor(16);
            ++request.n->x;
            if (request.n->rank() > 1) ++request.n->y;
        }
        worst.add(workload.name, summariseSamples(times).ms, summariseSamples(busy).ms);
    }
    worst.reportTo(state);
}

BENCHMARK_CAPTURE(windowWorkloads, cpu, BackendChoice::Cpu)
    ->Arg(0)
    ->Arg(10'007)
    ->Arg(65'536)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowWorkloads, gpu, BackendChoice::Gpu)
    ->Arg(0)
    ->Arg(65'536)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(editToPicture, cpu, BackendChoice::Cpu)->Arg(65'536)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(editToPicture, gpu, BackendChoice::Gpu)->Arg(65'536)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(controlToPicture, cpu_block, BackendChoice::Cpu, changeBlock)
    ->Arg(1000)
    ->Arg(65'536)
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(controlToPicture, cpu_n, BackendChoice::Cpu, changeN)
    ->Arg(65'536)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(controlToPicture, gpu_block, BackendChoice::Gpu, changeBlock)
    ->Arg(1000)
    ->Arg(65'536)
    ->Arg(1 << 22)
    ->Arg(1 << 28)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(controlToPicture, gpu_n, BackendChoice::Gpu, changeN)
    ->Arg(65'536)
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
