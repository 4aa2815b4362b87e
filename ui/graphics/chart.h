#pragma once

#include <QPicture>
#include <functional>
#include <vector>

#include <qcustomplot.h>

#include "graphics/canvas.h"

namespace launchscope::ui {

struct AxisTick {
    double value = 0;
    QString label;
};

/// A QCustomPlot in the theme's style that fills `box` of a canvas. It is never shown as a widget.
class Chart : public QCustomPlot {
public:
    Chart(const Theme& theme, const QRectF& box);

    /// Makes `axis` span the durations from `minMs` to `maxMs`. A linear axis starts at zero.
    void setTimeAxis(QCPAxis& axis, double minMs, double maxMs, bool isLogarithmic) const;

    /// Gives `axis` the `ticks`, in ascending order, without the labels that would overlap. Set the range and
    /// scale type of `axis` first.
    void setAxisTicks(QCPAxis& axis, const std::vector<AxisTick>& ticks);

    /// Adds a rectangle in axis coordinates, and returns it. The chart owns it.
    QCPItemRect& addRectangle(QPointF topLeft, QPointF bottomRight, const QColor& colour);

    // These return canvas coordinates, and are valid after computeLayout().
    void computeLayout() { updateLayout(); }
    QRectF getPlotArea() const;
    QPointF toPixel(double x, double y) const;

private:
    const Theme& theme_;
    QPointF origin_;
};

/// A chart's recorded drawing commands, with lines and text as vectors. It can be painted on any thread.
class ChartRecording {
public:
    /// Calls `build` with an empty chart, on the UI thread because the chart is a widget.
    ChartRecording(const Theme& theme, const QRectF& box, const std::function<void(Chart&)>& build);

    void paint(const Canvas& canvas) const;

private:
    QPointF origin_;
    QPicture picture_;
};

}  // namespace launchscope::ui
