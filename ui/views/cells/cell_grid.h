#pragma once

#include <optional>
#include <vector>

#include "graphics/axis.h"
#include "graphics/canvas.h"
#include "support/index_set.h"

namespace launchscope::ui {

/// Numbered cells in rows: the elements of a buffer, or the blocks of a launch.
struct CellGrid {
    Plane plane;
    int64_t columns = 1;
    int64_t origin = 0;  ///< The index of the top left cell: 0, or a negative multiple of `columns`.

    struct Shape {
        int64_t columns = 1;
        int64_t rows = 1;
        double minAspect = 1;  ///< Limits of a cell's width / height.
        double maxAspect = 1;
        double maxUnzoomedHeight = 100;  ///< In pixels.
        double maxZoomedHeight = 100;    ///< In pixels.
    };
    static CellGrid fitToBox(const QRectF& box, const Shape& shape, const Viewport& viewport);

    int64_t getCellIndex(int64_t column, int64_t row) const { return origin + row * columns + column; }
    std::optional<int64_t> getCellIndex(QPointF point) const;
    QPointF getCellPosition(int64_t cellIndex) const;
    QRectF getCellRect(int64_t cellIndex) const;
    /// Returns the part of the plane's box that contains cells.
    QRectF getFilledRect() const;
    /// Returns rectangles that cover the visible cells of `set`, whose index 0 is cell `firstCellIndex`.
    /// Cells too small to see are grouped into patches, and a patch is covered if it has any member. The cost
    /// depends on patches and rows, not on the size of `set`.
    std::vector<QRectF> computeCoveringRects(const IndexSet& set, int64_t firstCellIndex = 0) const;

    template <class Visit>
    void forEachVisible(Visit visit) const {
        for (int64_t row = plane.y.getFirstCell(); row < plane.y.getEndCell(); ++row) {
            for (int64_t column = plane.x.getFirstCell(); column < plane.x.getEndCell(); ++column)
                visit(getCellIndex(column, row), plane.getRect(double(column), double(row)));
        }
    }
};

/// Returns a column count with which `count` cells of about `aspect` fill `box`. It prefers a divisor or a
/// multiple of `period`, so that periodic patterns align.
int64_t chooseColumnCount(int64_t count, int64_t period, QSizeF box, double aspect);

/// Fills `rects` with the pattern of `mark`, and circles small ones if there are few.
void paintMarks(const Canvas& canvas, const std::vector<QRectF>& rects, Mark mark);
/// Outlines `rects`, and fades the rest of `grid`.
void paintHighlight(const Canvas& canvas, const CellGrid& grid, const std::vector<QRectF>& rects);

}  // namespace launchscope::ui
