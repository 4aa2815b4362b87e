#include "views/threads/thread_layout.h"

#include <algorithm>

#include "data/run_limits.h"
#include "graphics/legend.h"

namespace launchscope::ui {

ThreadLayout::ThreadLayout(const Frame& frame, const Viewport& viewport) {
    const Theme& theme = frame.scene.theme;
    const Launch& launch = frame.scene.result.launch;
    legend = getLegendBox(theme, frame.box, 34 + frame.scene.getScheduleLegendEms());
    const QRectF box = frame.box.adjusted(0, 0, 0, -legend.height());

    const uint64_t size = std::max(launch.block.volume(), launch.lastBlock.volume());
    threadColumns = int(launch.block.rank() == 1 ? std::min<uint64_t>(size, kWarpSize) : launch.block.x);
    threadRows = int(divideRoundingUp(size, threadColumns));
    const double aspect = std::clamp((threadColumns + 1.0) / (threadRows + 1.5), 0.25, 4.0);
    const auto count = int64_t(launch.blocks());
    const int64_t period = launch.segments > 1 ? int64_t(launch.grid.x) : 1;
    const int64_t columns = launch.grid.rank() > 1  ? int64_t(launch.grid.x)
                            : viewport.columns != 0 ? viewport.columns
                                                    : chooseColumnCount(count, period, box.size(), aspect);
    blocks = CellGrid::fitToBox(box,
                                {.columns = columns,
                                 .rows = int64_t(divideRoundingUp(count, columns)),
                                 .minAspect = aspect * 0.6,
                                 .maxAspect = aspect * 1.6,
                                 .maxUnzoomedHeight = theme.fontPixels * (2.5 * threadRows + 2.5),
                                 .maxZoomedHeight = theme.fontPixels * 5.0 *
                                                    std::max<double>(threadRows + 1, threadColumns / aspect)},
                                viewport);
    if (blocks.plane.y.unit > theme.fontPixels * 2.4 && blocks.plane.x.unit > theme.fontPixels * 3.5)
        header = theme.fontPixels * 1.2;
}

bool ThreadLayout::isDetailed() const {
    return blocks.plane.x.unit * blocks.plane.y.unit >= 400 &&
           std::min(blocks.plane.x.unit, blocks.plane.y.unit) >= 8;
}

CellGrid ThreadLayout::getThreadGrid(const QRectF& tile) const {
    const double gap = header > 0 ? 3 : 1.5;
    const QRectF box = tile.adjusted(gap, header > 0 ? header : gap, -gap, -gap);
    const auto makeAxis = [](double begin, double length, int cells) {
        return Axis::make(begin, length, cells, length / cells, {});
    };
    return {{makeAxis(box.left(), box.width(), threadColumns), makeAxis(box.top(), box.height(), threadRows)},
            threadColumns};
}

}  // namespace launchscope::ui
