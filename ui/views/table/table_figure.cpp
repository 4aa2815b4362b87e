#include "views/table/table_figure.h"

#include <algorithm>
#include <numeric>

namespace launchscope::ui {
namespace {

/// Each column is as wide as its widest cell. The caller gives the last column the remaining width.
std::vector<double> computeColumnWidths(const Theme& theme, const std::vector<TableFigure::Row>& rows,
                                        double availableWidth) {
    std::vector<double> widths(rows.front().cells.size());
    for (const TableFigure::Row& row : rows) {
        for (size_t i = 0; i < widths.size(); ++i)
            widths[i] = std::max(widths[i], theme.measureTextWidth(row.cells[qsizetype(i)]));
    }
    const double slack = availableWidth - theme.fontPixels - std::reduce(widths.begin(), widths.end());
    const double gap = std::clamp(slack / double(widths.size()), 6.0, theme.fontPixels * 2.5);
    for (double& width : widths) width += gap;
    return widths;
}

}  // namespace

std::optional<Plane> TableFigure::getPlane(const Frame& frame) const {
    const double line = std::round(frame.scene.theme.getLineHeight());
    return Plane{
        Axis::make(frame.box.left(), frame.box.width(), 1, frame.box.width(), {}),
        Axis::make(frame.box.top() + line, line * std::max(1.0, std::floor(frame.box.height() / line) - 1),
                   double(getRowCount(frame.scene)), line, frame.scene.getViewport(getName()).y)};
}

void TableFigure::paint(const Canvas& canvas, const Frame& frame) const {
    const Theme& theme = canvas.theme;
    const Plane body = *getPlane(frame);
    std::vector<Row> rows{{getHeadings(frame.scene)}};
    for (int64_t rowIndex = body.y.getFirstCell(); rowIndex < body.y.getEndCell(); ++rowIndex)
        rows.push_back(getRow(frame.scene, rowIndex));
    const std::vector<double> widths = computeColumnWidths(theme, rows, frame.box.width());
    const auto paintCells = [&](const QStringList& cells, QRectF box, const QColor& textColour) {
        for (size_t i = 0; i + 1 < widths.size(); ++i) {
            canvas.drawText({box.left(), box.top(), widths[i], box.height()}, cells[qsizetype(i)],
                            FontRole::Small, textColour, Qt::AlignRight);
            box.setLeft(box.left() + widths[i]);
        }
        canvas.drawText(box.adjusted(theme.fontPixels, 0, 0, 0), cells.back(), FontRole::Small, textColour);
    };
    paintCells(rows.front().cells, {frame.box.topLeft(), body.getBox().topRight()}, theme.muted);
    canvas.painter.fillRect(QRectF(body.x.begin, body.y.begin - 1, body.x.length, 1), theme.border);
    const Clip clip(canvas, body.getBox());
    for (size_t i = 1; i < rows.size(); ++i) {
        const int64_t rowIndex = body.y.getFirstCell() + int64_t(i) - 1;
        const QRectF box = body.getRect(0, double(rowIndex));
        if (rowIndex % 2 == 1) canvas.painter.fillRect(box, blendColours(theme.surface, theme.window, 0.6));
        if (rows[i].isHighlighted)
            canvas.painter.fillRect(box, blendColours(theme.surface, theme.accent, 0.22));
        paintCells(rows[i].cells, box, rows[i].faulty ? theme.error : theme.textColour);
    }
}

Selection TableFigure::hitTest(const Frame& frame, QPointF point) const {
    const Plane body = *getPlane(frame);
    const double rowIndex = body.y.toContent(point.y());
    if (!body.getBox().contains(point) || rowIndex >= body.y.extent) return {};
    return getRowSelection(frame.scene, uint64_t(rowIndex));
}

Selection TableFigure::moveSelection(const Frame& frame, QPoint by) const {
    const int rows = by.x() + by.y();
    const auto from = findHighlightedRow(frame.scene, rows > 0);
    const uint64_t rowIndex = from ? *from + rows : 0;
    return rowIndex < getRowCount(frame.scene) ? getRowSelection(frame.scene, rowIndex) : Selection();
}

std::optional<QPointF> TableFigure::locateHighlight(const Frame& frame) const {
    const auto rowIndex = findHighlightedRow(frame.scene, false);
    return rowIndex ? std::optional(QPointF(0.5, double(*rowIndex) + 0.5)) : std::nullopt;
}

}  // namespace launchscope::ui
