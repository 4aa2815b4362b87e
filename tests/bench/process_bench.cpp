// Whole processes, from start to exit.

#include <QFileInfo>
#include <QTemporaryDir>
#include <fstream>

#include "bench.h"
#include "execution/sampler.h"
#include "support/text.h"

namespace launchscope {
namespace {

std::optional<double> measureMedianMs(const QString& program, const QStringList& arguments, int runs) {
    std::vector<double> times;
    for (int i = 0; i < runs; ++i) {
        const auto finished = runProgram(program, arguments);
        if (!finished) return std::nullopt;
        times.push_back(finished->ms);
    }
    return summariseSamples(times).ms;
}

void commandLine(benchmark::State& state, const char* options) {
    const auto ms = measureMedianMs(
        "launchscope", QString("run %2 --json --n %1").arg(state.range(0)).arg(options).split(' '), 5);
    if (!ms)
        return state.SkipWithError(
            "launchscope failed, as it does with --backend gpu where there is no GPU.");
    reportTime(state, *ms);
}

void interpreterAgainstOclgrind(benchmark::State& state) {
    const int64_t n = state.range(0);
    const QTemporaryDir directory;
    const std::string kernel = directory.filePath("add.cl").toStdString();
    std::ofstream(kernel) << formatText(
        "kernel void add(global const float* a, global const float* b, global float* out, uint n) {{"
        " uint i = get_global_id(0); if (i < n) out[i] = a[i] + b[i]; }}\n");
    std::ofstream(directory.filePath("add.sim").toStdString()) << formatText(
        "{0}\nadd\n{1} 1 1\n256 1 1\n<size={2} fill=1>\n<size={2} fill=2>\n<size={2} "
        "fill=0>\n<size=4>\n{1}\n",
        kernel, n, 4 * n);
    const auto peerMs = measureMedianMs(
        "oclgrind-kernel", {"--data-races", "--global-mem-size", "2000000000", directory.filePath("add.sim")},
        1);
    const auto ownMs = measureMedianMs(
        "launchscope",
        QString("run add --json --backend cpu --no-timing --block 256 --n %1").arg(n).split(' '), 5);
    if (!peerMs || !ownMs) return state.SkipWithError("oclgrind-kernel is missing, or a run failed.");
    state.counters["oclgrind_ms"] = *peerMs;
    state.counters["times_faster"] = *peerMs / *ownMs;
    reportTime(state, *ownMs);
}

/// A measured launch's recording also holds its blocks' times.
void openRecording(benchmark::State& state) {
    const QTemporaryDir directory;
    const QString file = directory.filePath("add.lscope");
    const auto saved =
        runProgram("launchscope", {"run", "add", "--n", QString::number(state.range(0)), "--save", file});
    const auto ms = measureMedianMs("launchscope", {"show", file}, 5);
    if (!saved || !ms) return state.SkipWithError("launchscope failed.");
    state.counters["kB"] = double(QFileInfo(file).size()) / 1e3;
    reportTime(state, *ms);
}

BENCHMARK(openRecording)->Arg(1 << 24)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(commandLine, cpu_trace, "add --backend cpu --no-timing")
    ->Arg(1000)
    ->Arg(1 << 24)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(commandLine, cpu_timed, "add --backend cpu")
    ->Arg(1000)
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(commandLine, gpu_trace, "add --backend gpu --no-timing")
    ->Arg(1 << 22)
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(commandLine, gpu_timed, "add --backend gpu")->Arg(1 << 22)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(commandLine, cpu_matmul, "matmul-naive --backend cpu --no-timing")
    ->Arg(256)
    ->Apply(configureSingleReport);
BENCHMARK(interpreterAgainstOclgrind)->Arg(1 << 20)->Arg(1 << 24)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
