#pragma once

#include <functional>
#include <vector>

#include "data/stream_timeline.h"
#include "graphics/axis.h"
#include "graphics/canvas.h"

namespace launchscope::ui {

struct Bar {
    Interval time;
    uint32_t id = 0;    ///< An identifier that the figure assigns.
    uint32_t kind = 0;  ///< An index into BarStyle::colours.
};

/// A row of a timeline. Its bars are in order and do not overlap.
struct Track {
    QString label;
    std::vector<Bar> bars;
};

struct BarStyle {
    std::vector<QColor> colours;  ///< At most 32.
    std::function<QString(const Bar&)> label;
};

/// Takes time proportional to the pixel count, not the bar count. Bars narrower than three pixels are merged
/// into strips, with one stripe for each kind.
void paintTrack(const Canvas& canvas, const Track& track, const Axis& time, const QRectF& row,
                const BarStyle& style);
/// Drops leading words from `label` until it fits `rect`: "upload a" becomes "a".
void paintFittingLabel(const Canvas& canvas, const QRectF& rect, const QString& label,
                       const QColor& background);

/// Returns the bar at or within a few pixels of `x`, or null.
const Bar* findBarAt(const Track& track, const Axis& time, double x);
QRectF getIntervalRect(const Interval& interval, const Axis& time, const QRectF& row);
/// Paints tick labels in `box`, and grid lines from `top` down to `box`. `time` is in microseconds.
void paintTimeAxis(const Canvas& canvas, const Axis& time, double top, const QRectF& box);

}  // namespace launchscope::ui
