#include "views/warp/memory_panel.h"

#include <QFontMetricsF>
#include <cmath>

namespace launchscope::ui {
namespace {

constexpr uint64_t kMaxFullPanelElements = 16'384;
constexpr double kMaxCellHeightInLines = 3;
constexpr double kPanelGap = 6;
constexpr double kMinBorderedCellPixels = 6;

QString formatPanelValue(const MemoryPanel::Cell& cell) {
    return cell.value ? QString::number(*cell.value, 'g', 5) : QString();
}

double measureWidestValue(const Theme& theme, const MemoryPanel& panel) {
    const QFontMetricsF metrics(theme.getFont(FontRole::Small));
    double widest = 0;
    for (const auto& entry : panel.cells)
        widest = std::max(widest, metrics.horizontalAdvance(formatPanelValue(entry.second)));
    return widest;
}

void paintPanel(const Canvas& canvas, QRectF box, const MemoryPanel& panel) {
    const Theme& theme = canvas.theme;
    const double line = theme.getLineHeight();
    const QRectF top(box.topLeft(), QSizeF(box.width(), line));
    canvas.drawText(top, panel.title, FontRole::Small, theme.textColour, Qt::AlignHCenter);
    box.setTop(top.bottom());
    const auto columns = double(panel.xs.size());
    const auto rows = double(panel.ys.size());
    const double side = std::min({box.width() / columns, box.height() / rows, kMaxCellHeightInLines * line});
    const auto computeWidth = [&](const Theme& fontTheme) {
        return side >= fontTheme.fontPixels ? measureWidestValue(fontTheme, panel) + 4 : HUGE_VAL;
    };
    const Theme digits = computeWidth(theme) <= box.width() / columns ? theme : theme.withSmallerFont();
    const double widest = computeWidth(digits);
    // Show all values or none, because a blank cell among numbers would look unwritten.
    const bool labelled = widest <= box.width() / columns;
    const bool wide = labelled && widest > side;
    // A long thin part is stretched, so that it can still be seen.
    const QSizeF cell(wide ? std::min(box.width() / columns, widest + line / 2)
                           : std::max(side, std::min(box.width(), line) / columns),
                      std::max(side, std::min(box.height(), line) / rows));
    const QPointF corner(box.center().x() - cell.width() * columns / 2, box.top());
    const double gap = side >= kMinBorderedCellPixels ? 1 : 0;
    const auto getCellRect = [&](uint64_t x, uint64_t y) {
        // Round to device pixels to avoid seams between cells.
        const auto getCorner = [&](uint64_t column, uint64_t row) {
            const QPointF exact = corner + QPointF(double(column - panel.xs.begin) * cell.width(),
                                                   double(row - panel.ys.begin) * cell.height());
            return QPointF((exact * canvas.getScale()).toPoint()) / canvas.getScale();
        };
        const QRectF whole(getCorner(x, y), getCorner(x + 1, y + 1));
        return QRectF(whole.topLeft(), (whole.size() - QSizeF(gap, gap)).expandedTo({1.5, 1.5}));
    };
    if (gap == 0)
        canvas.painter.fillRect(QRectF(corner, QSizeF(cell.width() * columns, cell.height() * rows)),
                                theme.emptyCell);
    for (uint64_t y = panel.ys.begin; gap != 0 && y < panel.ys.end; ++y) {
        for (uint64_t x = panel.xs.begin; x < panel.xs.end && y * panel.columns + x < panel.elements; ++x)
            canvas.painter.fillRect(getCellRect(x, y), theme.emptyCell);
    }
    for (const auto& [index, marked] : panel.cells) {
        const QRectF rect = getCellRect(index % panel.columns, index / panel.columns);
        canvas.painter.fillRect(rect, marked.colour);
        if (labelled && marked.value)
            Canvas{canvas.painter, digits}.drawText(rect, formatPanelValue(marked), FontRole::Small,
                                                    getContrastingTextColour(marked.colour),
                                                    Qt::AlignHCenter);
    }
}

struct Arrangement {
    std::vector<QRectF> boxes;
    double score = 0;  ///< The sum of the logarithms of the panels' cell sizes.
};

/// Arranges rows of `columnCount` panels. If the rows do not fit `box`, the tallest shrink first.
Arrangement arrangePanels(const QRectF& box, const std::vector<MemoryPanel>& panels, size_t columnCount,
                          double line) {
    const size_t rows = divideRoundingUp(panels.size(), columnCount);
    const auto computeWidth = [&](size_t row) {
        return box.width() / double(std::min(columnCount, panels.size() - row * columnCount));
    };
    const auto computeCellSize = [&](size_t i) {
        const MemoryPanel& panel = panels[i];
        return std::min((computeWidth(i / columnCount) - kPanelGap) / double(panel.xs.size()),
                        (panel.elements == 1 ? 1 : kMaxCellHeightInLines) * line);
    };
    std::vector<double> heights(rows, line);
    for (size_t i = 0; i < panels.size(); ++i)
        heights[i / columnCount] =
            std::max(heights[i / columnCount], computeCellSize(i) * double(panels[i].ys.size()));
    std::vector<double> sortedHeights = heights;
    std::ranges::sort(sortedHeights);
    double remainingHeight = box.height() - double(rows) * (line + kPanelGap);
    double maxHeight = 0;
    for (size_t row = 0; row < rows; ++row)
        remainingHeight -= maxHeight = std::min(sortedHeights[row], remainingHeight / double(rows - row));
    Arrangement result;
    double top = box.top() + remainingHeight / 2;
    for (size_t i = 0; i < panels.size(); ++i) {
        const double height = std::max(1e-3, std::min(heights[i / columnCount], maxHeight));
        const double width = computeWidth(i / columnCount);
        result.boxes.emplace_back(box.left() + double(i % columnCount) * width + kPanelGap / 2, top,
                                  width - kPanelGap, line + height);
        result.score += std::log(std::min(computeCellSize(i), height / double(panels[i].ys.size())));
        if ((i + 1) % columnCount == 0) top += line + height + kPanelGap;
    }
    return result;
}

}  // namespace

MemoryPanel makeMemoryPanel(const TracedBuffer& buffer, const IndexSet& requiredElements) {
    MemoryPanel panel{.title = toQString(buffer.name), .elements = buffer.shape.volume()};
    const bool flat = buffer.shape.rank() == 1;
    panel.columns = flat ? std::min(panel.columns, panel.elements) : buffer.shape.x;
    panel.xs = {0, panel.columns};
    panel.ys = {0, divideRoundingUp(panel.elements, panel.columns)};
    if (panel.elements <= (flat ? kMaxFullPanelElements / 16 : kMaxFullPanelElements)) return panel;
    panel.ys = {requiredElements.ranges().front().begin / panel.columns,
                divideRoundingUp(requiredElements.ranges().back().end, panel.columns)};
    if (flat) {
        panel.title += formatQString(" from {}", formatGroupedInteger(panel.ys.begin * panel.columns));
        return panel;
    }
    panel.xs = {panel.columns, 0};
    for (const IndexRange& range : requiredElements.ranges()) {
        const uint64_t x = range.begin % panel.columns;
        const bool wraps = x + range.size() > panel.columns;
        panel.xs = {std::min(panel.xs.begin, wraps ? 0 : x),
                    std::max(panel.xs.end, wraps ? panel.columns : x + range.size())};
    }
    panel.title += formatQString(" from ({}, {})", panel.xs.begin, panel.ys.begin);
    return panel;
}

void paintPanels(const Canvas& canvas, const QRectF& box, const std::vector<MemoryPanel>& panels) {
    if (panels.empty() || box.height() < 2 * canvas.theme.getLineHeight()) return;
    const double line = canvas.theme.getLineHeight();
    Arrangement best = arrangePanels(box, panels, panels.size(), line);
    for (size_t columnCount = 1; columnCount < panels.size(); ++columnCount) {
        Arrangement other = arrangePanels(box, panels, columnCount, line);
        if (other.score > best.score) best = std::move(other);
    }
    for (size_t i = 0; i < panels.size(); ++i) paintPanel(canvas, best.boxes[i], panels[i]);
}

}  // namespace launchscope::ui
