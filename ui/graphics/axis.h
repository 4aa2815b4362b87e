#pragma once

#include <QRectF>
#include <cstdint>
#include <optional>
#include <vector>

namespace launchscope::ui {

/// The zoom and scroll state of one axis. It has no pixel values, so it applies at any view size.
struct AxisZoom {
    double factor = 1;
    double start = 0;  ///< The fraction of the content that is scrolled out of view.
    bool operator==(const AxisZoom&) const = default;
};

struct Viewport {
    AxisZoom x;
    AxisZoom y;
    /// The column count of wrapped content, fixed when it is zoomed. 0 lets the content reflow.
    int64_t columns = 0;
    bool isZoomed() const { return x.factor > 1 || y.factor > 1; }
    bool operator==(const Viewport&) const = default;
};

/// Maps content from 0 to `extent`, in cells, rows or microseconds, to pixels.
struct Axis {
    double begin = 0;  ///< The view's edge, in pixels.
    double length = 1;
    double extent = 1;
    double unit = 1;   ///< Pixels per unit of content.
    double first = 0;  ///< The content coordinate at `begin`.
    double factor = 1;

    /// `unzoomedUnit` is the number of pixels per unit of content at zoom factor 1.
    static Axis make(double begin, double length, double extent, double unzoomedUnit, AxisZoom zoom);

    double toPixel(double content) const { return begin + (content - first) * unit; }
    double toContent(double pixel) const { return first + (pixel - begin) / unit; }
    double getVisibleEnd() const;
    /// The visible cells are [getFirstCell(), getEndCell()).
    int64_t getFirstCell() const { return int64_t(first); }
    int64_t getEndCell() const;
    /// Returns the smallest power-of-two cell count that is at least `pixels` long.
    int64_t countCellsSpanning(double pixels) const;
    /// Returns every `step`th cell in [from, getEndCell()), followed by getEndCell().
    std::vector<int64_t> getProbeCells(int64_t from, int64_t step) const;

    /// Returns the zoom at `newFactor` that keeps the content under `pixel` stationary.
    AxisZoom zoomAt(double pixel, double newFactor) const;
    AxisZoom panBy(double pixels) const;
    /// Returns the zoom that centres `content`, or the current zoom if `content` is visible.
    AxisZoom scrollToInclude(double content) const;
};

/// The two axes of a view.
struct Plane {
    Axis x;
    Axis y;
    double maxZoom = 1;
    std::optional<double> maxRowZoom;  ///< Set if the rows have a different zoom limit from the columns.

    QRectF getBox() const { return {x.begin, y.begin, x.length, y.length}; }
    QRectF getRect(double column, double row, double columns = 1, double rows = 1) const {
        return {x.toPixel(column), y.toPixel(row), columns * x.unit, rows * y.unit};
    }
};

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minStep`.
double computeTickStep(double minStep);

}  // namespace launchscope::ui
