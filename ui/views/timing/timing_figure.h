#pragma once

#include "views/figure/figure.h"
#include "views/timing/bar_chart.h"

namespace launchscope::ui {

/// The CPU's times against the GPU's.
const Figure& getTimingFigure();
/// Paints each row's label, median and bar, with the axis below `box`. The detail text goes below the bar if
/// rows are tall enough, and otherwise to its right.
void paintTimedRows(const Canvas& canvas, const QRectF& box, const std::vector<ChartRow>& rows,
                    bool logarithmic);

}  // namespace launchscope::ui
