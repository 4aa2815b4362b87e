#pragma once

#include <QStringList>
#include <optional>

#include <benchmark/benchmark.h>

#include "engine/engine.h"

namespace launchscope {

struct ProcessResult {
    double ms = 0;
    QByteArray output;
};

/// Runs a program from the benchmarks' directory or the PATH. Returns nothing if it is missing or fails.
std::optional<ProcessResult> runProgram(const QString& name, const QStringList& arguments);

/// Returns the peak resident memory of a pid or "self". getrusage would include the parent's memory.
double readPeakMegabytes(const std::string& process);

/// Makes this executable run the window, so that `windowStart` can time it as a subprocess.
constexpr const char* kWindowModeArgument = "--as-window";
int runWindowMode();

/// Returns false, and skips the benchmark with the reason, if there is no GPU.
bool requireGpu(benchmark::State& state, Engine& engine);

/// Configures a benchmark that takes its own samples and reports one time.
inline void configureSingleReport(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

inline void reportTime(benchmark::State& state, double ms) {
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(ms / 1e3);
}

}  // namespace launchscope
