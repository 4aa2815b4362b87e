#include "views/index/index_layout.h"

#include "graphics/legend.h"

namespace launchscope::ui {
namespace {

IndexSet getOutOfBoundsCells(const BufferTrace& trace) {
    IndexSet cells;
    for (const AccessRun& run : trace.outside) {
        for (uint64_t unit = run.first; unit < run.end(); ++unit) {
            const auto cellIndex = uint64_t(trace.getMarginElementIndex(unit) + kOutsideMargin);
            cells.append({cellIndex, cellIndex + 1});
        }
    }
    return cells;
}

}  // namespace

IndexLayout::IndexLayout(const Frame& frame, const Viewport& viewport)
    : outOfBounds(getOutOfBoundsCells(frame.scene.getBuffer().accesses)) {
    const Theme& theme = frame.scene.theme;
    const TracedBuffer& buffer = frame.scene.getBuffer();
    int64_t before = 0;
    auto end = std::max<int64_t>(1, int64_t(buffer.accesses.elements));
    if (!outOfBounds.empty()) {
        before = std::max<int64_t>(0, kOutsideMargin - int64_t(outOfBounds.ranges().front().begin));
        end = std::max(end, int64_t(outOfBounds.ranges().back().end) - kOutsideMargin);
    }
    const int faults = int(!outOfBounds.empty()) + int(!buffer.unwritten.empty()) +
                       int(!buffer.raced.empty()) + int(!buffer.wrong.empty());
    legend = getLegendBox(theme, frame.box,
                          (frame.scene.state.colourMode == ColourMode::Accesses ? 36 : 24) + 13 * faults +
                              frame.scene.getScheduleLegendEms());
    const double gutter = std::max(theme.measureTextWidth(toQString(formatGroupedInteger(end))),
                                   theme.measureTextWidth("index")) +
                          12;
    const QRectF box = frame.box.adjusted(gutter, theme.getLineHeight(), 0, -legend.height());

    const bool wraps = buffer.shape.rank() == 1;
    const int64_t count = before + end;
    const auto period = int64_t(frame.scene.result.launch.block.x);
    const int64_t columns = !wraps                  ? int64_t(buffer.shape.x)
                            : viewport.columns != 0 ? viewport.columns
                            : count <= 6            ? count
                                                    : chooseColumnCount(count, period, box.size(), 1.4);
    const auto rowsBefore = int64_t(divideRoundingUp(before, columns));
    grid = CellGrid::fitToBox(box,
                              {.columns = columns,
                               .rows = rowsBefore + int64_t(divideRoundingUp(end, columns)),
                               .minAspect = wraps ? 0.6 : 1,
                               .maxAspect = wraps ? 3.0 : 1,
                               .maxUnzoomedHeight = theme.fontPixels * 7.0,
                               .maxZoomedHeight = theme.fontPixels * 12.0},
                              viewport);
    grid.origin = -rowsBefore * columns;
    // A matrix keeps its square cells, so it may not fill the width.
    Axis& x = grid.plane.x;
    const double margin = wraps ? 0 : std::floor(std::max(0.0, x.length - x.extent * x.unit) / 2);
    x.begin += margin;
    x.length -= margin;
}

void paintIndexAxes(const Canvas& canvas, const Frame& frame, const CellGrid& grid) {
    const Theme& theme = canvas.theme;
    const Axis& x = grid.plane.x;
    const Axis& y = grid.plane.y;
    const bool wraps = frame.scene.getBuffer().shape.rank() == 1;
    const double line = theme.getLineHeight();
    const double gutter = x.begin - frame.box.left() - 6;
    canvas.drawText({frame.box.left(), frame.box.top(), gutter, line}, wraps ? "index" : "y \\ x",
                    FontRole::Small, theme.muted, Qt::AlignRight);

    const double widest = theme.measureTextWidth(toQString("+" + formatGroupedInteger(grid.columns)));
    const int64_t columnStride = x.countCellsSpanning(widest + 14);
    for (int64_t column = x.getFirstCell() / columnStride * columnStride; column < x.getEndCell();
         column += columnStride) {
        const double left = x.toPixel(double(column)) + std::max(0.0, (x.unit - widest) / 2);
        if (left < x.begin - 0.5 || left + widest > frame.box.right() + 3) continue;
        canvas.drawText({left, frame.box.top(), widest + 6, line},
                        toQString((wraps ? "+" : "") + formatGroupedInteger(column)), FontRole::Small,
                        theme.muted);
    }
    const int64_t rowStride = y.countCellsSpanning(line * 1.1);
    const int64_t zeroRow = -grid.origin / grid.columns;
    for (int64_t row = zeroRow + (y.getFirstCell() - zeroRow) / rowStride * rowStride; row < y.getEndCell();
         row += rowStride) {
        const int64_t first = grid.getCellIndex(0, row);
        const double middle = y.toPixel(double(row)) + std::max(y.unit / 2, line / 4);
        if (middle < y.begin || middle > y.begin + y.length - 4) continue;
        canvas.drawText({frame.box.left(), middle - line / 2, gutter, line},
                        toQString(formatGroupedInteger(wraps ? first : first / grid.columns)),
                        FontRole::Small, theme.muted, Qt::AlignRight);
    }
}

}  // namespace launchscope::ui
