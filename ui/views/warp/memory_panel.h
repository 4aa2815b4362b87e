#pragma once

#include <map>

#include "data/trace.h"
#include "graphics/canvas.h"

namespace launchscope::ui {

/// A small map of a buffer or a shared variable, in which some elements are coloured.
struct MemoryPanel {
    struct Cell {
        QColor colour;
        std::optional<double> value;
    };

    QString title;
    uint64_t columns = 32;
    IndexRange xs;  ///< The columns and rows that are drawn.
    IndexRange ys;
    uint64_t elements = 0;
    std::map<uint64_t, Cell> cells;
};

/// Returns a panel of all of a small buffer, or of the part of a large buffer that contains
/// `requiredElements`, which must not be empty.
MemoryPanel makeMemoryPanel(const TracedBuffer& buffer, const IndexSet& requiredElements);

/// Arranges `panels` in the number of rows that maximizes their cell size.
void paintPanels(const Canvas& canvas, const QRectF& box, const std::vector<MemoryPanel>& panels);

}  // namespace launchscope::ui
