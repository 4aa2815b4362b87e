#include "views/blocks/block_raster.h"

#include <QImage>
#include <cmath>
#include <cstring>
#include <span>

#include "graphics/tracks.h"

namespace launchscope::ui {
namespace {

using Blocks = std::span<const ScheduledBlock>;
using BlockColour = std::function<QRgb(const ScheduledBlock&)>;

/// Uses exponential search, because the result usually starts at the next block.
Blocks getBlocksEndingFrom(Blocks blocks, double time) {
    size_t searchRange = 1;
    while (searchRange < blocks.size() && blocks[searchRange - 1].end < time) searchRange *= 2;
    const Blocks near = blocks.first(std::min(searchRange, blocks.size()));
    return blocks.subspan(std::ranges::lower_bound(near, time, {}, &ScheduledBlock::end) - near.begin());
}

/// `time` maps to pixel indices of `line`. Each drawn block takes at least one pixel.
void shadeLane(std::span<QRgb> line, Blocks blocks, const Axis& time, int gap, const BlockColour& getColour) {
    const auto width = double(line.size());
    for (blocks = getBlocksEndingFrom(blocks, time.first); !blocks.empty();) {
        const ScheduledBlock& block = blocks.front();
        if (time.toPixel(block.begin) >= width) return;
        const int left = int(std::max(0.0, time.toPixel(block.begin)));
        const int right = std::max(left + 1, int(std::min(width, time.toPixel(block.end))));
        std::fill(line.begin() + left, line.begin() + right - (right - left > 4 * gap ? gap : 0),
                  getColour(block));
        blocks = getBlocksEndingFrom(blocks.subspan(1), time.toContent(right));
    }
}

QImage rasterizeBlocks(const BlockRows& rows, double scale, const BlockColour& getColour) {
    const Plane& plane = rows.plane;
    QImage image((plane.getBox().size() * scale).toSize().expandedTo({1, 1}),
                 QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    Axis time = plane.x;
    time.begin = 0;
    time.unit *= scale;
    const int gap = std::max(1, int(scale / 2));
    for (size_t row = plane.y.getFirstCell(); row < rows.getEndRow(); ++row) {
        int previous = -1;
        for (size_t lane = 0; lane < rows.getLanes(row).size(); ++lane) {
            const QRectF rect = rows.getLaneRect(row, lane).translated(0, -plane.y.begin);
            const int top = int(std::max(0.0, rect.top() * scale));
            const int bottom =
                int(std::min<double>(image.height(), rect.bottom() * scale)) - (rect.height() > 4 ? gap : 0);
            if (rect.bottom() <= 0 || top >= image.height() || (top == previous && bottom <= top + 1))
                continue;
            previous = top;
            auto* line = reinterpret_cast<QRgb*>(image.scanLine(top));
            shadeLane({line, size_t(image.width())}, rows.getLanes(row)[lane], time, gap, getColour);
            for (int y = top + 1; y < bottom; ++y) std::memcpy(image.scanLine(y), line, image.bytesPerLine());
        }
    }
    return image;
}

}  // namespace

QRectF BlockRows::getLaneRect(size_t row, size_t lane) const {
    const double gap = plane.y.unit > 8 ? std::min(plane.y.unit * 0.14, 8.0) : 0;
    const double height = (plane.y.unit - gap) / std::max(1U, schedule.maxLaneCount);
    return {plane.x.begin, plane.y.toPixel(double(row)) + gap / 2 + height * double(lane), plane.x.length,
            height};
}

std::optional<uint32_t> BlockRows::findBlockAt(QPointF point) const {
    if (!plane.getBox().contains(point)) return std::nullopt;
    const auto row = size_t(plane.y.toContent(point.y()));
    if (row >= multiprocessors.size()) return std::nullopt;
    for (const double searchRange : {0.0, 2.0}) {
        for (size_t lane = 0; lane < getLanes(row).size(); ++lane) {
            const Blocks blocks =
                getBlocksEndingFrom(getLanes(row)[lane], plane.x.toContent(point.x() - searchRange));
            if (getLaneRect(row, lane).adjusted(0, -searchRange, 0, searchRange).contains(point) &&
                !blocks.empty() && blocks.front().begin <= plane.x.toContent(point.x() + searchRange))
                return blocks.front().block;
        }
    }
    return std::nullopt;
}

QRectF BlockRows::getBlockRect(uint32_t block, const BlockRun& run) const {
    const size_t row =
        std::ranges::lower_bound(multiprocessors, run.multiprocessor) - multiprocessors.begin();
    const std::vector<BlockLane>& lanes = getLanes(row);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Blocks same(std::ranges::lower_bound(lanes[lane], run.begin, {}, &ScheduledBlock::begin),
                          std::ranges::upper_bound(lanes[lane], run.begin, {}, &ScheduledBlock::begin));
        if (std::ranges::count(same, block, &ScheduledBlock::block) != 0)
            return getIntervalRect({run.begin, run.end}, plane.x, getLaneRect(row, lane));
    }
    return {};
}

void BlockRows::paint(const Canvas& canvas, const BlockColour& getColour,
                      const std::function<QString(uint32_t)>& getLabel) const {
    const QImage image = rasterizeBlocks(*this, canvas.getScale(), getColour);
    canvas.painter.drawImage(QRectF(plane.getBox().topLeft(), QSizeF(image.size()) / canvas.getScale()),
                             image);
    const double minLabelPixels = canvas.theme.fontPixels * 0.9;
    if (getLaneRect(0, 0).height() < minLabelPixels) return;
    for (size_t row = plane.y.getFirstCell(); row < getEndRow(); ++row) {
        for (size_t lane = 0; lane < getLanes(row).size(); ++lane) {
            Blocks blocks = getBlocksEndingFrom(getLanes(row)[lane], plane.x.first);
            while (!blocks.empty() && blocks.front().begin < plane.x.getVisibleEnd()) {
                const ScheduledBlock& block = blocks.front();
                const QRectF rect =
                    getIntervalRect({block.begin, block.end}, plane.x, getLaneRect(row, lane));
                if (rect.width() > minLabelPixels)
                    paintFittingLabel(canvas, rect, getLabel(block.block), getColour(block));
                blocks = getBlocksEndingFrom(blocks.subspan(1), block.begin + minLabelPixels / plane.x.unit);
            }
        }
    }
}

}  // namespace launchscope::ui
