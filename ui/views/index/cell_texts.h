#pragma once

#include "views/cells/cell_grid.h"
#include "views/index/index_shader.h"

namespace launchscope::ui {

/// Paints the index, value and owner in each cell, as far as they fit. Returns false if the index does not
/// fit.
bool paintCellTexts(const Canvas& canvas, const Scene& scene, const CellGrid& grid, IndexShader& shader);

}  // namespace launchscope::ui
