#pragma once

#include "views/cells/cell_grid.h"
#include "views/figure/figure.h"

namespace launchscope::ui {

/// The layout of the displayed buffer, the out-of-bounds cells around it, the axes and the legend.
struct IndexLayout {
    CellGrid grid;
    QRectF legend;
    IndexSet outOfBounds;  ///< Its index 0 is the element -kOutsideMargin.

    IndexLayout(const Frame& frame, const Viewport& viewport);
};

void paintIndexAxes(const Canvas& canvas, const Frame& frame, const CellGrid& grid);

}  // namespace launchscope::ui
