#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// A row for each SM, with every block where and when it ran.
const Figure& getBlockFigure();

}  // namespace launchscope::ui
