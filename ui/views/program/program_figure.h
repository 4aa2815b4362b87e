#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// A whole program's host calls, device work by stream, allocations and output.
const Figure& getProgramFigure();

}  // namespace launchscope::ui
