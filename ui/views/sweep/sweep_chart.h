#pragma once

#include <memory>
#include <optional>

#include "graphics/chart.h"
#include "views/sweep/sweep_plots.h"

namespace launchscope::ui {

/// A sweep's recorded chart, and the positions that its annotations and hit tests need.
template <class Layout>
struct SweepChart {
    Layout layout;
    ChartRecording recording;
};

/// Returns the chart that `build` makes of the scene's sweep. Building one takes milliseconds, so each thread
/// keeps its last until the sweep, the baseline, the box or the theme changes. The result is valid until the
/// next call.
template <class Layout>
const SweepChart<Layout>& getSweepChart(const Scene& scene, QRectF box,
                                        Layout (*build)(Chart&, const Scene&)) {
    struct Entry {
        std::weak_ptr<const Sweep> sweep;
        std::weak_ptr<const Sweep> baseline;
        bool hasBaseline = false;
        QRectF box;
        Theme theme;
        SweepChart<Layout> chart;
    };
    thread_local std::optional<Entry> last;
    const std::shared_ptr<const Sweep> baseline =
        findBaselineSweep(scene) != nullptr ? scene.baseline->sweep : nullptr;
    if (!last || last->sweep.lock() != scene.sweep || last->baseline.lock() != baseline ||
        last->hasBaseline != (baseline != nullptr) || last->box != box || last->theme != scene.theme) {
        Layout layout;
        const ChartRecording recording(scene.theme, box, [&](Chart& chart) { layout = build(chart, scene); });
        last.emplace(scene.sweep, baseline, baseline != nullptr, box, scene.theme,
                     SweepChart<Layout>{std::move(layout), recording});
    }
    return last->chart;
}

}  // namespace launchscope::ui
