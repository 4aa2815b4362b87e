#pragma once

#include "views/figure/figure.h"

namespace launchscope::ui {

/// The scene's sweep: curves over one setting, a heat map over two, or the ranking of a search.
const Figure& getSweepFigure();

}  // namespace launchscope::ui
