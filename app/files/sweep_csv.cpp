#include <iomanip>
#include <ostream>
#include <sstream>

#include "data/launch_format.h"
#include "files/run_files.h"
#include "metrics/sweep_conclusions.h"
#include "support/text.h"

namespace launchscope {
namespace {

std::string formatCsvSize(const Dim3& size) {
    return size.rank() == 1 ? toString(size.x) : formatSize(size);
}

}  // namespace

void writeSweepCsv(const Sweep& sweep, const Sink& sink) {
    std::ostringstream out;
    out << "value,n,block,grid,streams,segments,memory,work,result";
    for (const TimingKind& kind : kTimingKinds)
        printText(out, ",{0}_ms,{0}_low_ms,{0}_high_ms,{0}_source", kind.key);
    out << ",gb_per_s,share_of_peak,problem\n";
    for (const SweepPoint& point : sweep.points) {
        const Launch& launch = point.launch;
        printText(out, "{},{},{},{},{},{},{},{},{}", formatCsvSize(point.value), formatCsvSize(launch.n),
                  formatCsvSize(launch.block), formatCsvSize(launch.grid), launch.streams, launch.segments,
                  getEnumName(launch.memory), launch.work, getOutcomeName(point));
        for (const TimingKind& kind : kTimingKinds) {
            const auto& time = point.timings.*kind.field;
            const std::string spread =
                time && time->samples != 0 ? formatText("{:.6g},{:.6g}", time->lowMs, time->highMs) : ",";
            out << (time ? formatText(",{:.6g},{},{}", time->ms, spread, getEnumName(time->source)) : ",,,,");
        }
        const auto throughput = computePointThroughput(sweep, point);
        out << ',' << (throughput ? formatText("{:.6g}", throughput->gbPerSecond) : "") << ','
            << (throughput && throughput->fractionOfPeak ? formatText("{:.4g}", *throughput->fractionOfPeak)
                                                         : "")
            << ',' << std::quoted(point.problem, '"', '"') << '\n';
        sink(out.view());
        out.str("");
    }
    sink(out.view());
}

}  // namespace launchscope
