#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// A buffer as cells, coloured by the thread that accessed each element.
const Figure& getIndexFigure();

}  // namespace launchscope::ui
