#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// One warp on one source line: its lanes, and the sectors, banks or lines that they go to.
const Figure& getWarpFigure();

/// One block after some of its steps: its shared memory, and its loads and stores so far.
const Figure& getStepsFigure();

/// The elements of each buffer that the selected thread read.
const Figure& getReadsFigure();

}  // namespace launchscope::ui
