#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// The host's calls and each stream's copies and kernels, over time.
const Figure& getStreamFigure();

}  // namespace launchscope::ui
