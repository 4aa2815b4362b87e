#pragma once

#include "views/cells/cell_grid.h"
#include "views/cells/colour_mapper.h"

namespace launchscope::ui {

/// Paints a label such as "block 3" on each single-colour area that is large enough, unless the label would
/// cover one of `faults`.
void paintAreaLabels(const Canvas& canvas, const TracedBuffer& buffer, const CellGrid& grid,
                     const ColourMapper& colourMapper, const std::vector<QRectF>& faults);

}  // namespace launchscope::ui
