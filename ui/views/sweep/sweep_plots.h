#pragma once

#include "views/figure/figure.h"

// One of the three plots of a sweep. Its frame excludes the notes.

namespace launchscope::ui {

struct SweepPlot {
    void (*paint)(const Canvas& canvas, const Frame& frame);
    const SweepPoint* (*findPoint)(const Frame& frame, QPointF pixel);
};

SweepPlot getCurvePlot();
SweepPlot getHeatMapPlot();
SweepPlot getRankingPlot();

/// Returns the baseline's sweep if it is a different sweep over the same setting, or null.
inline const Sweep* findBaselineSweep(const Scene& scene) {
    const Sweep* before = scene.baseline ? scene.baseline->sweep.get() : nullptr;
    return before && before != scene.sweep.get() && before->plan.over == scene.sweep->plan.over ? before
                                                                                                : nullptr;
}

/// Returns true if `point` is the launch that the other views show.
inline bool isLoaded(const Scene& scene, const SweepPoint& point) {
    return point.launch == scene.result.launch && point.request.workload == scene.result.request.workload;
}

/// `point.problem` must not be empty.
inline QString getProblemLabel(const SweepPoint& point) {
    return point.verdict == Verdict::LaunchRejected ? "refused" : "wrong";
}

}  // namespace launchscope::ui
