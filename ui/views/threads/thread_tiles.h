#pragma once

#include "views/cells/colour_mapper.h"
#include "views/threads/thread_layout.h"

namespace launchscope::ui {

/// Paints each visible block with its label and its threads.
void paintTiles(const Canvas& canvas, const Scene& scene, const ThreadLayout& layout,
                ColourMapper& colourMapper);
/// Paints each block as one cell. Used if there are too many blocks for tiles.
void paintBlockCells(const Canvas& canvas, const Scene& scene, const CellGrid& blocks,
                     ColourMapper& colourMapper);

}  // namespace launchscope::ui
