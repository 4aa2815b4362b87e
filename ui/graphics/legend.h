#pragma once

#include <vector>

#include "data/launch_result.h"
#include "graphics/canvas.h"

namespace launchscope::ui {

/// Colour swatches followed by a label. Either may be empty.
struct LegendEntry {
    std::vector<QBrush> swatches;
    QString label;
    bool isCaveat = false;
};
using Legend = std::vector<LegendEntry>;

/// Returns the legend height for entries with a total width of about `ems`. The width is an estimate, so that
/// the layout stays fixed when zooming changes the labels.
double computeLegendHeight(const Theme& theme, double width, double ems);
/// Returns the bottom part of `box` that the legend occupies.
QRectF getLegendBox(const Theme& theme, QRectF box, double ems);

/// Returns an entry such as "measured", or the caveat "modelled on DEVICE".
LegendEntry makeTimeSourceEntry(const LaunchResult& result, TimeSource source);

void paintLegend(const Canvas& canvas, const QRectF& box, const Legend& legend);

}  // namespace launchscope::ui
