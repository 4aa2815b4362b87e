#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// The launch as blocks of threads, idle ones included.
const Figure& getThreadFigure();

}  // namespace launchscope::ui
