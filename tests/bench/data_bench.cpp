// Time to read a data file, compared with a plain strtod loop over the same bytes.

#include <QTemporaryDir>
#include <fstream>

#include "bench.h"
#include "execution/fills.h"
#include "execution/sampler.h"
#include "files/data_file.h"
#include "support/text.h"

namespace launchscope {
namespace {

void readData(benchmark::State& state) {
    const QTemporaryDir directory;
    const std::string path = directory.filePath("input.raw").toStdString();
    std::string text = formatText("{}\r\n", state.range(0));
    for (int64_t i = 0; i < state.range(0); ++i)
        text += formatText("{:.3f}\r\n", 100 * generateRandomFloat(i, 1));
    std::ofstream(path, std::ios::binary) << text;
    const Stopwatch strtodStopwatch;
    std::vector<double> values;
    for (char* cursor = text.data(); std::ssize(values) <= state.range(0);)
        values.push_back(std::strtod(cursor, &cursor));
    state.counters["strtod_ms"] = strtodStopwatch.ms();
    const Stopwatch readerStopwatch;
    benchmark::DoNotOptimize(loadDataFile(path));
    reportTime(state, readerStopwatch.ms());
}

BENCHMARK(readData)->Arg(1 << 24)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
