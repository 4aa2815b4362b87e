#include "views/index/block_outlines.h"

#include "views/index/owner_cursor.h"

namespace launchscope::ui {
namespace {

constexpr double kProbePixels = 3;
constexpr size_t kRowsInStrip = 24;
constexpr int64_t kNoBlock = -1;

/// The probe step is a power of two, as most block widths are.
std::vector<int64_t> getOutlineProbeCells(const Axis& axis) {
    const int64_t step = axis.countCellsSpanning(kProbePixels);
    return axis.getProbeCells(axis.getFirstCell() / step * step, step);
}

/// Returns the owner's block at each probe cell, in row-major order.
std::vector<int64_t> getOwnerBlocks(const Scene& scene, const CellGrid& grid, std::span<const int64_t> xs,
                                    std::span<const int64_t> ys) {
    const auto threads = uint32_t(scene.result.launch.block.volume());
    OwnerCursor owners(scene.getBuffer());
    std::vector<int64_t> blocks;
    blocks.reserve(xs.size() * ys.size());
    for (const int64_t y : ys.first(ys.size() - 1)) {
        const int64_t rowStart = grid.getCellIndex(0, y);
        for (const int64_t x : xs.first(xs.size() - 1)) {
            const auto owner = owners.findNext(rowStart + x);
            blocks.push_back(owner ? int64_t{getOwnerThread(*owner) / threads} : kNoBlock);
        }
    }
    return blocks;
}

/// Lengthens the last line where `line` continues it.
void appendOrExtendLine(QList<QLineF>& lines, const QLineF& line) {
    if (!lines.empty() && lines.back().p2() == line.p1()) return lines.back().setP2(line.p2());
    lines << line;
}

/// Returns nullopt if the outlines are so dense that they would hide the cells.
std::optional<QList<QLineF>> computeOutlines(const Scene& scene, const CellGrid& grid,
                                             std::span<const int64_t> xs, std::span<const int64_t> ys) {
    const size_t width = xs.size() - 1;
    const size_t height = ys.size() - 1;
    const std::vector<int64_t> blocks = getOwnerBlocks(scene, grid, xs, ys);
    const auto getCorner = [&](size_t x, size_t y) {
        return QPointF(grid.plane.x.toPixel(double(xs[x])), grid.plane.y.toPixel(double(ys[y])));
    };
    QList<QLineF> lines;
    for (size_t y = 1; y < height; ++y) {
        for (size_t x = 0; x < width; ++x) {
            if (blocks[y * width + x] != blocks[(y - 1) * width + x])
                appendOrExtendLine(lines, {getCorner(x, y), getCorner(x + 1, y)});
        }
    }
    for (size_t x = 1; x < width; ++x) {
        for (size_t y = 0; y < height; ++y) {
            if (blocks[y * width + x] != blocks[y * width + x - 1])
                appendOrExtendLine(lines, {getCorner(x, y), getCorner(x, y + 1)});
        }
    }
    double length = 0;
    for (const QLineF& line : lines) length += line.dx() + line.dy();
    const QRectF area(getCorner(0, 0), getCorner(width, height));
    return length * 4 > area.width() * area.height() ? std::nullopt : std::optional(lines);
}

}  // namespace

void paintBlockOutlines(const Canvas& canvas, const Scene& scene, const CellGrid& grid) {
    if (scene.getBuffer().shape.rank() == 1) return;
    const std::vector<int64_t> xs = getOutlineProbeCells(grid.plane.x);
    const std::vector<int64_t> ys = getOutlineProbeCells(grid.plane.y);
    // Probing is slowest if there are too many blocks to outline. Testing one strip first detects that case.
    if (ys.size() > 2 * kRowsInStrip &&
        !computeOutlines(scene, grid, xs, std::span(ys).subspan(ys.size() / 2, kRowsInStrip)))
        return;
    // Filling is many times quicker than stroking with a pen that is not one pixel wide.
    const double half = std::max(1.0, std::floor(canvas.getScale() * 1.2)) / canvas.getScale() / 2;
    for (const QLineF& line : computeOutlines(scene, grid, xs, ys).value_or(QList<QLineF>()))
        canvas.painter.fillRect(QRectF(line.p1(), line.p2()).adjusted(-half, -half, half, half),
                                canvas.theme.textColour);
}

}  // namespace launchscope::ui
