#pragma once

#include <string_view>
#include <vector>

#include "views/figure/figure.h"

namespace launchscope::ui {

/// Returns the figures of the window's tabs, in order. Each can also be exported by name.
std::vector<const Figure*> getTabFigures();
/// The index map, the thread grid, and those of the tabs.
std::vector<const Figure*> getAllFigures();
/// Returns null if `name` is unknown.
const Figure* findFigure(std::string_view name);

}  // namespace launchscope::ui
