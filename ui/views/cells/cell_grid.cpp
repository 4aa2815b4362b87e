#include "views/cells/cell_grid.h"

#include <QPainterPath>
#include <QRegion>
#include <algorithm>
#include <cmath>

namespace launchscope::ui {
namespace {

constexpr double kPatchPixels = 4;

/// Sets the flag of each patch in [rowBegin, rowEnd) that contains a member of `set`. Skips flags that are
/// already set.
void flagPatches(const IndexSet& set, int64_t rowBegin, int64_t rowEnd, int64_t patchWidth,
                 std::vector<char>& flags) {
    for (auto open = flags.begin(); (open = std::find(open, flags.end(), 0)) != flags.end();) {
        const int64_t from = std::max<int64_t>(0, rowBegin + (open - flags.begin()) * patchWidth);
        if (from >= rowEnd) return;
        const auto ranges = set.findOverlapping({uint64_t(from), uint64_t(rowEnd)});
        if (ranges.empty()) return;
        const int64_t first = std::max(from, int64_t(ranges.front().begin)) - rowBegin;
        const int64_t last = std::min(rowEnd, int64_t(ranges.front().end)) - 1 - rowBegin;
        open = flags.begin() + last / patchWidth + 1;
        std::fill(flags.begin() + first / patchWidth, open, 1);
    }
}

}  // namespace

CellGrid CellGrid::fitToBox(const QRectF& box, const Shape& shape, const Viewport& viewport) {
    const QSizeF size = box.size().expandedTo({1, 1});
    const auto columns = double(shape.columns);
    const auto rows = double(shape.rows);
    const double height =
        std::min({size.height() / rows, size.width() / columns / shape.minAspect, shape.maxUnzoomedHeight});
    const double width = std::min(size.width() / columns, height * shape.maxAspect);
    return {{Axis::make(box.left(), size.width(), columns, width, viewport.x),
             Axis::make(box.top(), size.height(), rows, height, viewport.y),
             std::max(1.0, shape.maxZoomedHeight / height)},
            shape.columns};
}

std::optional<int64_t> CellGrid::getCellIndex(QPointF point) const {
    const double column = plane.x.toContent(point.x());
    const double row = plane.y.toContent(point.y());
    if (!plane.getBox().contains(point) || column >= plane.x.extent || row >= plane.y.extent)
        return std::nullopt;
    return getCellIndex(int64_t(column), int64_t(row));
}

QPointF CellGrid::getCellPosition(int64_t cellIndex) const {
    const auto position = std::div(cellIndex - origin, columns);
    return {double(position.rem), double(position.quot)};
}

QRectF CellGrid::getCellRect(int64_t cellIndex) const {
    const QPointF position = getCellPosition(cellIndex);
    return plane.getRect(position.x(), position.y());
}

QRectF CellGrid::getFilledRect() const {
    return {plane.getBox().topLeft(),
            QPointF(plane.x.toPixel(plane.x.getVisibleEnd()), plane.y.toPixel(plane.y.getVisibleEnd()))};
}

std::vector<QRectF> CellGrid::computeCoveringRects(const IndexSet& set, int64_t firstCellIndex) const {
    std::vector<QRectF> rects;
    if (set.empty()) return rects;
    const auto patchColumns = int64_t(std::ceil(kPatchPixels / plane.x.unit));
    const auto patchRows = int64_t(std::ceil(kPatchPixels / plane.y.unit));
    const int64_t left = plane.x.getFirstCell() / patchColumns * patchColumns;
    const int64_t right = plane.x.getEndCell();
    std::vector<char> flags((right - left + patchColumns - 1) / patchColumns);
    // A patch that is clipped at the edge is moved inwards, so that it stays visible.
    const QRectF whole = plane.getRect(0, 0, std::max(plane.x.extent, double(patchColumns)),
                                       std::max(plane.y.extent, double(patchRows)));
    for (int64_t top = plane.y.getFirstCell() / patchRows * patchRows; top < plane.y.getEndCell();
         top += patchRows) {
        const int64_t begin = getCellIndex(0, top) - firstCellIndex;
        const int64_t end = begin + patchRows * columns;
        if (end <= 0 || !set.intersects({uint64_t(std::max<int64_t>(begin, 0)), uint64_t(end)})) continue;
        std::ranges::fill(flags, 0);
        for (int64_t row = begin; row < end; row += columns)
            flagPatches(set, row + left, row + right, patchColumns, flags);
        for (auto from = flags.begin(); (from = std::find(from, flags.end(), 1)) != flags.end();) {
            const auto to = std::find(from, flags.end(), 0);
            QRectF rect = plane.getRect(double(left + (from - flags.begin()) * patchColumns), double(top),
                                        double((to - from) * patchColumns), double(patchRows));
            rect.setLeft(std::min(rect.left(), whole.right() - double(patchColumns) * plane.x.unit));
            rect.setTop(std::min(rect.top(), whole.bottom() - double(patchRows) * plane.y.unit));
            rects.push_back(rect & whole);
            from = to;
        }
    }
    return rects;
}

int64_t chooseColumnCount(int64_t count, int64_t period, QSizeF box, double aspect) {
    box = box.expandedTo({1, 1});
    const double ideal = std::sqrt(double(count) * box.width() / box.height() / aspect);
    int64_t best = 1;
    double minCost = HUGE_VAL;
    const auto consider = [&](int64_t columns, double penalty) {
        const double cost = std::abs(std::log2(double(columns) / ideal)) + penalty;
        if (cost >= minCost) return;
        best = columns;
        minCost = cost;
    };
    for (int64_t divisor = 1; divisor <= std::min<int64_t>(period, 4096); ++divisor) {
        if (period % divisor == 0) consider(divisor, divisor == period ? -0.3 : 0);
    }
    for (int64_t columns = period * 2; columns <= count; columns *= 2) consider(columns, 0);
    for (int64_t columns = 1; columns <= count; columns *= 2) consider(columns, 0.8);
    return std::min(best, count);
}

void paintMarks(const Canvas& canvas, const std::vector<QRectF>& rects, Mark mark) {
    if (rects.empty()) return;
    const QBrush brush = canvas.getBrush(mark);
    for (const QRectF& rect : rects) canvas.painter.fillRect(rect, brush);
    if (rects.size() > 12) return;
    canvas.painter.save();
    canvas.painter.setRenderHint(QPainter::Antialiasing);
    canvas.painter.setBrush(Qt::NoBrush);
    for (const QRectF& rect : rects) {
        if (rect.height() > 2 * kPatchPixels || rect.width() > 4 * kPatchPixels) continue;
        canvas.painter.setPen(QPen(canvas.theme.surface, 5));
        canvas.painter.drawEllipse(rect.center(), 12, 12);
        canvas.painter.setPen(QPen(mark == Mark::Idle ? canvas.theme.muted : canvas.theme.error, 2.5));
        canvas.painter.drawEllipse(rect.center(), 12, 12);
    }
    canvas.painter.restore();
}

void paintHighlight(const Canvas& canvas, const CellGrid& grid, const std::vector<QRectF>& rects) {
    QRegion highlighted;
    for (const QRectF& rect : rects) {
        highlighted += QRect(rect.topLeft().toPoint(), rect.bottomRight().toPoint() - QPoint(1, 1));
    }
    QColor overlay = canvas.theme.surface;
    overlay.setAlpha(150);
    for (const QRect& rect : QRegion(grid.getFilledRect().toAlignedRect()) - highlighted)
        canvas.painter.fillRect(rect, overlay);
    if (highlighted.rectCount() > 200) return;
    QPainterPath edge;
    edge.addRegion(highlighted);
    canvas.painter.strokePath(edge.simplified(), QPen(canvas.theme.textColour, 2));
}

}  // namespace launchscope::ui
