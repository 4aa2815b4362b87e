#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// The kernel's occupancy over block sizes, for the scene's compute capability.
const Figure& getOccupancyFigure();

}  // namespace launchscope::ui
