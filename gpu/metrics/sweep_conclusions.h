#pragma once

#include "data/sweep.h"
#include "metrics/performance.h"

namespace launchscope {

std::optional<Throughput> computePointThroughput(const Sweep& sweep, const SweepPoint& point);

/// Returns the name of the point's verdict, which is "wrong" for a launch with any error.
std::string_view getOutcomeName(const SweepPoint& point);

/// Returns the point with the lowest Sweep::measure() time, or null if no point has that time.
const SweepPoint* findFastestPoint(const Sweep& sweep);

/// Returns the fastest point of a search, or `sweep.current` if no point is clearly faster.
const SweepPoint& findBestPoint(const Sweep& sweep);

/// Returns the name of the swept setting, such as "threads per block".
std::string_view getSweepAxisName(const Sweep& sweep);

/// Returns "block 256", or for a search "block 256, grid 4, pinned, 2 streams".
std::string formatPointLabel(const Sweep& sweep, const SweepPoint& point);

/// Returns a sentence that says which times are modelled or recorded, or an empty string if all are measured.
std::string describeSweepTimingSource(const Sweep& sweep);

/// Returns what the points show, one sentence for each conclusion.
std::vector<std::string> listConclusions(const Sweep& sweep);

/// The value from which one of the GPU's times stays below one of the CPU's.
struct Crossover {
    enum class Kind { Never, Always, From, NotAtTheEnd };

    const TimingKind* gpu = nullptr;
    const TimingKind* cpu = nullptr;
    Kind kind = Kind::Never;
    double value = 0;  ///< For Kind::From, interpolated between two points on logarithmic axes.
    double ms = 0;
};

/// End to end and kernel alone, each against one thread and all cores, where the points have those times.
std::vector<Crossover> findCrossovers(const Sweep& sweep);

}  // namespace launchscope
