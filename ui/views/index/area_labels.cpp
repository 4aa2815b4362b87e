#include "views/index/area_labels.h"

#include <algorithm>
#include <map>

#include "views/index/owner_cursor.h"

namespace launchscope::ui {
namespace {

constexpr int64_t kNoArea = -1;
constexpr int64_t kUnwrittenArea = -2;
constexpr int64_t kOutOfBoundsArea = -3;

int64_t getAreaKey(const TracedBuffer& buffer, const ColourMapper& colourMapper, OwnerCursor& owners,
                   int64_t index) {
    const auto owner = owners.findNext(index);
    if (!isInBounds(buffer, index)) return owner ? kOutOfBoundsArea : kNoArea;
    if (buffer.unwritten.contains(index)) return kUnwrittenArea;
    if (!owner || buffer.raced.contains(index)) return kNoArea;
    const auto group = colourMapper.getGroup(*owner);
    return group ? int64_t(*group) : kNoArea;
}

std::vector<int64_t> getProbeCells(const Axis& axis, int64_t maxProbeCount) {
    const auto step = int64_t(
        divideRoundingUp(std::max<int64_t>(1, axis.getEndCell() - axis.getFirstCell()), maxProbeCount));
    return axis.getProbeCells(axis.getFirstCell(), step);
}

struct Area {
    QRectF rect;
    int64_t index = 0;
};

/// Returns the largest rectangle found for each area, by growing rectangles to the right and then down.
std::map<int64_t, Area> findAreas(const TracedBuffer& buffer, const CellGrid& grid,
                                  const ColourMapper& colourMapper) {
    const std::vector<int64_t> xs = getProbeCells(grid.plane.x, buffer.shape.rank() == 1 ? 32 : 96);
    const std::vector<int64_t> ys = getProbeCells(grid.plane.y, 128);
    const auto width = ptrdiff_t(xs.size() - 1);
    const auto height = ptrdiff_t(ys.size() - 1);
    std::vector<int64_t> keys(width * height);
    OwnerCursor owners(buffer);
    for (ptrdiff_t i = 0; i < width * height; ++i)
        keys[i] = getAreaKey(buffer, colourMapper, owners, grid.getCellIndex(xs[i % width], ys[i / width]));

    std::map<int64_t, Area> areas;
    for (ptrdiff_t i = 0; i < width * height; ++i) {
        const int64_t key = keys[i];
        if (key == kNoArea) continue;
        const ptrdiff_t x = i % width;
        const ptrdiff_t y = i / width;
        ptrdiff_t areaWidth = 1;
        while (x + areaWidth < width && keys[i + areaWidth] == key) ++areaWidth;
        ptrdiff_t areaHeight = 0;
        for (; y + areaHeight < height; ++areaHeight) {
            const auto row = keys.begin() + i + areaHeight * width;
            // A row that reaches further left starts a better rectangle of its own.
            if (std::count(row, row + areaWidth, key) != areaWidth || (x > 0 && row[-1] == key)) break;
            std::fill_n(row, areaWidth, kNoArea);
        }
        const QRectF rect = grid.plane.getBox() & grid.plane.getRect(double(xs[x]), double(ys[y]),
                                                                     double(xs[x + areaWidth] - xs[x]),
                                                                     double(ys[y + areaHeight] - ys[y]));
        Area& area = areas[key];
        // The margin of 1 keeps the first of equal rectangles despite rounding errors.
        if (rect.width() * rect.height() > area.rect.width() * area.rect.height() + 1)
            area = {rect, grid.getCellIndex(xs[x], ys[y])};
    }
    return areas;
}

}  // namespace

void paintAreaLabels(const Canvas& canvas, const TracedBuffer& buffer, const CellGrid& grid,
                     const ColourMapper& colourMapper, const std::vector<QRectF>& faults) {
    const Theme& theme = canvas.theme;
    for (const auto& [key, area] : findAreas(buffer, grid, colourMapper)) {
        if (area.rect.height() < theme.fontPixels * 1.15) continue;
        QString text = key == kUnwrittenArea     ? "never written"
                       : key == kOutOfBoundsArea ? "out of bounds"
                                                 : colourMapper.getLabel(*findOwner(buffer, area.index));
        const FontRole fontRole =
            area.rect.height() > theme.fontPixels * 2.4 ? FontRole::Strong : FontRole::Small;
        // Measure the narrow digit 1 as 0, so that neighbouring blocks use the same label format.
        if (text.startsWith("block (") &&
            theme.measureTextWidth(QString(text).replace('1', '0'), fontRole) + 24 > area.rect.width())
            text = text.section(' ', 1);
        QRectF labelBox(0, 0, theme.measureTextWidth(text, fontRole) + 16,
                        std::min(theme.getLineHeight(), area.rect.height() - 1));
        labelBox.moveCenter(area.rect.center());
        const auto overlapsLabel = [&](const QRectF& fault) { return labelBox.intersects(fault); };
        if (labelBox.width() > area.rect.width() || (key >= 0 && std::ranges::any_of(faults, overlapsLabel)))
            continue;
        canvas.drawBadge(area.rect.center(), text, fontRole, key < 0 ? theme.error : theme.textColour);
    }
}

}  // namespace launchscope::ui
