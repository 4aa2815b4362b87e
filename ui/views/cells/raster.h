#pragma once

#include <QImage>
#include <cstring>
#include <span>
#include <vector>

#include "views/cells/cell_grid.h"

namespace launchscope::ui {

/// The cell that each pixel along an axis shows. Neighbouring pixels that show the same one share a sample.
struct Samples {
    std::vector<int64_t> cells;
    std::vector<int> edges;  ///< Sample i covers the pixels [edges[i], edges[i + 1]).

    /// If cells are smaller than `sampleSize` pixels, each sample covers `sampleSize` pixels.
    Samples(const Axis& axis, int pixels, double scale, int sampleSize);
};

/// Paints lines between cells, if the cells are large enough.
void paintCellBorders(const Canvas& canvas, const Plane& plane);

/// Paints the visible cells with at most about `budget` samples, for any cell count.
/// `shadeRow(firstCellIndex, columns, colours)` sets a colour for each column, and is called for rows in
/// ascending order.
template <class ShadeRow>
void paintCells(const Canvas& canvas, const CellGrid& grid, double budget, ShadeRow shadeRow) {
    const QRectF box = grid.getFilledRect();
    const double scale = canvas.getScale();
    QImage image((box.size() * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    const int sampleSize = qCeil(std::sqrt(double(image.width()) * image.height() / budget));
    const Samples columnSamples(grid.plane.x, image.width(), scale, sampleSize);
    const Samples rowSamples(grid.plane.y, image.height(), scale, sampleSize);
    std::vector<QRgb> colours(columnSamples.cells.size());
    for (size_t row = 0; row < rowSamples.cells.size(); ++row) {
        shadeRow(grid.getCellIndex(0, rowSamples.cells[row]), std::span<const int64_t>(columnSamples.cells),
                 std::span(colours));
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(rowSamples.edges[row]));
        for (size_t i = 0; i < colours.size(); ++i)
            std::fill(line + columnSamples.edges[i], line + columnSamples.edges[i + 1], colours[i]);
        for (int y = rowSamples.edges[row] + 1; y < rowSamples.edges[row + 1]; ++y)
            std::memcpy(image.scanLine(y), line, image.bytesPerLine());
    }
    canvas.painter.drawImage(QRectF(box.topLeft(), QSizeF(image.size()) / scale), image);
}

}  // namespace launchscope::ui
