#include "views/threads/thread_tiles.h"

#include "data/launch_format.h"
#include "scene/description.h"
#include "views/cells/raster.h"

namespace launchscope::ui {
namespace {

void paintTileName(const Canvas& canvas, const Launch& launch, uint64_t block, const QRectF& box, bool full) {
    const std::string name = formatBlockName(launch, block);
    const uint32_t segment = launch.findSegmentOfBlock(block).index;
    const bool segmented = launch.segments > 1;
    const QString brief = segmented ? formatQString("s{} b{}", segment, name) : toQString(name);
    canvas.drawText(box, full ? toQString(formatFullBlockName(launch, block)) : brief, FontRole::Small,
                    canvas.theme.textColour);
}

void paintIdleThreads(const Canvas& canvas, const ThreadSet& idle, ThreadRange threads, const CellGrid& grid,
                      const QBrush& brush) {
    if (idle.count(threads) == 0) return;
    for (uint64_t row = threads.begin; row < threads.end; row += grid.columns) {
        const uint64_t end = std::min<uint64_t>(threads.end, row + grid.columns);
        const auto getCellRect = [&](uint64_t thread) {
            return grid.getCellRect(int64_t(thread - threads.begin));
        };
        const uint64_t count = idle.count({row, end});
        if (count == end - row) canvas.painter.fillRect(getCellRect(row) | getCellRect(end - 1), brush);
        for (uint64_t thread = row; count != 0 && count != end - row && thread < end; ++thread) {
            if (idle.contains(thread)) canvas.painter.fillRect(getCellRect(thread), brush);
        }
    }
}

void paintThreadNumbers(const Canvas& canvas, const Scene& scene, ThreadRange threads, const CellGrid& grid,
                        ColourMapper& colourMapper) {
    const Theme& theme = canvas.theme;
    if (grid.plane.y.unit < theme.fontPixels) return;
    const Dim3 block = scene.result.launch.locateThread(threads.begin).segment.block;
    const auto formatThreadIdx = [&](uint64_t thread) {
        return toQString(formatPosition(block.toCoordinates(thread), block));
    };
    if (theme.measureTextWidth(formatThreadIdx(block.volume() - 1)) + 5 > grid.plane.x.unit) return;
    const QRectF visible = canvas.painter.clipBoundingRect();
    for (uint64_t thread = threads.begin; thread < threads.end; ++thread) {
        const QRectF cell = grid.getCellRect(int64_t(thread - threads.begin));
        if (!cell.intersects(visible)) continue;
        const QColor textColour =
            scene.result.trace->idle.contains(thread)
                ? theme.textColour
                : getContrastingTextColour(colourMapper.getOwnerColour(makeOwnerKey(thread, 0)));
        canvas.drawText(cell, formatThreadIdx(thread - threads.begin), FontRole::Small, textColour,
                        Qt::AlignHCenter);
    }
}

/// Appends to `found` the blocks that contain an idle thread. Ranges of up to `granularity` blocks are not
/// subdivided. Returns false if `budget` is exhausted.
bool findIdleBlocks(const LaunchResult& result, IndexRange blocks, uint64_t granularity, int& budget,
                    IndexSet& found) {
    const ThreadRange threads{result.launch.getBlockThreads(blocks.begin).begin,
                              result.launch.getBlockThreads(blocks.end - 1).end};
    const uint64_t idle = result.trace->idle.count(threads);
    if (idle == 0) return true;
    if (idle == threads.end - threads.begin || blocks.size() <= granularity) {
        found.append(blocks);
        return --budget > 0;
    }
    const uint64_t middle = blocks.begin + blocks.size() / 2;
    return findIdleBlocks(result, {blocks.begin, middle}, granularity, budget, found) &&
           findIdleBlocks(result, {middle, blocks.end}, granularity, budget, found);
}

}  // namespace

void paintTiles(const Canvas& canvas, const Scene& scene, const ThreadLayout& layout,
                ColourMapper& colourMapper) {
    const Launch& launch = scene.result.launch;
    const QBrush idleBrush = canvas.getBrush(Mark::Idle);
    const bool plain = colourMapper.getMode() != ColourMode::Thread &&
                       colourMapper.getMode() != ColourMode::Lane &&
                       colourMapper.getMode() != ColourMode::Warp;
    const bool fullNames =
        canvas.theme.measureTextWidth(toQString(formatFullBlockName(launch, launch.blocks() - 1))) + 10 <
        layout.blocks.plane.x.unit;
    layout.blocks.forEachVisible([&](int64_t block, const QRectF& tile) {
        if (uint64_t(block) >= launch.blocks()) return;
        const ThreadRange threads = launch.getBlockThreads(block);
        const auto size = int(threads.end - threads.begin);
        const CellGrid grid = layout.getThreadGrid(tile);
        const QRectF body = grid.plane.getBox();
        if (plain && size == layout.threadColumns * layout.threadRows) {
            canvas.painter.fillRect(body,
                                    QColor(colourMapper.getOwnerColour(makeOwnerKey(threads.begin, 0))));
        } else {
            QImage image(layout.threadColumns, layout.threadRows, QImage::Format_RGB32);
            image.fill(canvas.theme.surface);
            auto* pixels = reinterpret_cast<QRgb*>(image.bits());
            for (int i = 0; i < size; ++i)
                pixels[i] = colourMapper.getOwnerColour(makeOwnerKey(threads.begin + i, 0));
            canvas.painter.drawImage(body, image);
        }
        paintIdleThreads(canvas, scene.result.trace->idle, threads, grid, idleBrush);
        paintCellBorders(canvas, grid.plane);
        paintThreadNumbers(canvas, scene, threads, grid, colourMapper);
        if (layout.header == 0) return;
        canvas.painter.setPen(QPen(canvas.theme.muted, 1));
        canvas.painter.setBrush(Qt::NoBrush);
        canvas.painter.drawRect(body);
        const double left = std::max(body.left(), std::min(layout.blocks.plane.x.begin, body.center().x()));
        paintTileName(canvas, launch, block, {left, tile.top(), body.right() - left, layout.header},
                      fullNames);
    });
}

void paintBlockCells(const Canvas& canvas, const Scene& scene, const CellGrid& blocks,
                     ColourMapper& colourMapper) {
    const Launch& launch = scene.result.launch;
    const uint64_t count = launch.blocks();
    const uint64_t size = launch.block.volume();
    const uint64_t lastSegment = count - launch.lastGrid.volume();
    paintCells(canvas, blocks, 300'000, [&](int64_t rowStart, auto columns, auto colours) {
        for (size_t i = 0; i < columns.size(); ++i) {
            const uint64_t block = rowStart + columns[i];
            const uint64_t thread =
                block <= lastSegment ? block * size
                                     : lastSegment * size + (block - lastSegment) * launch.lastBlock.volume();
            colours[i] = block < count ? colourMapper.getOwnerColour(makeOwnerKey(thread, 0))
                                       : canvas.theme.surface.rgb();
        }
    });
    const IndexRange visible{uint64_t(blocks.getCellIndex(0, blocks.plane.y.getFirstCell())),
                             std::min<uint64_t>(count, blocks.getCellIndex(0, blocks.plane.y.getEndCell()))};
    IndexSet idle;
    for (uint64_t granularity = 1;; granularity *= 16) {
        int budget = 4096;
        idle = {};
        if (findIdleBlocks(scene.result, visible, granularity, budget, idle)) break;
    }
    paintCellBorders(canvas, blocks.plane);
    paintMarks(canvas, blocks.computeCoveringRects(idle), Mark::Idle);
}

}  // namespace launchscope::ui
