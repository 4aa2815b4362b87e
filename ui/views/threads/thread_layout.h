#pragma once

#include "views/cells/cell_grid.h"
#include "views/figure/figure.h"

namespace launchscope::ui {

/// Blocks as tiles, each with its name above its threads. A 1D block has a warp in each row; the layers of a
/// 3D block or grid, and the segments of a 2D grid, lie below one another.
struct ThreadLayout {
    CellGrid blocks;
    QRectF legend;
    int threadColumns = 1;
    int threadRows = 1;
    double header = 0;  ///< The height of a tile's label, or 0 if it does not fit.

    ThreadLayout(const Frame& frame, const Viewport& viewport);

    /// Returns true if tiles are large enough to show their threads.
    bool isDetailed() const;
    /// Returns the grid of the threads in `tile`, indexed within their block.
    CellGrid getThreadGrid(const QRectF& tile) const;
};

}  // namespace launchscope::ui
