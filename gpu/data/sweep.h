#pragma once

#include <string>
#include <vector>

#include "data/launch_result.h"
#include "data/names.h"

namespace launchscope {

/// Best is a search: first over the block and the grid, then over host memory and streams.
enum class SweepAxis { N, Block, Grid, Streams, Work, BlockByGrid, Best };

template <>
inline constexpr auto kNames<SweepAxis> =
    std::to_array<std::string_view>({"n", "block", "grid", "streams", "work", "block-by-grid", "best"});

struct SweepPlan {
    Request request;
    SweepAxis over = SweepAxis::N;
    std::vector<Dim3> values;  ///< If empty, defaults that suit the launch. For BlockByGrid, the block sizes.
    std::vector<Dim3> grids;   ///< For BlockByGrid, the grid sizes. If empty, defaults.
};

struct SweepPoint {
    Request request;
    Launch launch;
    Dim3 value;
    Verdict verdict = Verdict::LaunchRejected;
    std::string problem;  ///< The message of the launch's rejection or first error, if any. The point then
                          ///< has no times.
    Timings timings;
    uint64_t bytes = 0;  ///< The number of bytes that the kernel accessed.
};

/// A snapshot of a sweep's results so far.
struct Sweep {
    SweepPlan plan;      ///< With its values filled in, and in rising order.
    LaunchResult base;   ///< The launch that is varied, without its trace.
    SweepPoint current;  ///< `base` as a point.
    std::vector<SweepPoint> points;
    std::string note;  ///< Explains which times are missing, and why.
    bool finished = false;

    bool affectsCpuTimes() const { return plan.over == SweepAxis::N || plan.over == SweepAxis::Work; }
    /// Returns the member of Timings that the swept setting affects.
    std::optional<Timing> Timings::* getTimingField() const {
        const bool shape = plan.over == SweepAxis::Block || plan.over == SweepAxis::Grid ||
                           plan.over == SweepAxis::BlockByGrid;
        return shape ? &Timings::gpuKernel : &Timings::gpuTotal;
    }
};

}  // namespace launchscope
