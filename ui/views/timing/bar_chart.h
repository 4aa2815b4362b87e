#pragma once

#include <optional>
#include <vector>

#include "data/timing.h"
#include "graphics/canvas.h"

namespace launchscope::ui {

struct ChartRow {
    struct Part {
        double ms = 0;
        QColor colour;
    };
    QString label;
    std::vector<Part> parts;       ///< Stacked from left to right.
    std::optional<Timing> timing;  ///< The source of the error bar.
    QString valueLabel;
    QString detail;
};

/// Paints horizontal bars of equal height in `box`, and a time axis of `axisHeight` pixels below it. Each row
/// leaves `footer` pixels free below its bar.
void paintBarChart(const Canvas& canvas, const QRectF& box, double axisHeight,
                   const std::vector<ChartRow>& rows, bool logarithmic, double footer);

}  // namespace launchscope::ui
