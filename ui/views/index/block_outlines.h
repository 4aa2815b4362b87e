#pragma once

#include "scene/scene.h"
#include "views/cells/cell_grid.h"

namespace launchscope::ui {

/// Draws a line wherever neighbouring cells of a matrix were seen to belong to different blocks, unless such
/// lines would be too dense to read.
void paintBlockOutlines(const Canvas& canvas, const Scene& scene, const CellGrid& grid);

}  // namespace launchscope::ui
