#pragma once

#include <functional>

#include "graphics/axis.h"
#include "graphics/canvas.h"
#include "metrics/block_schedule.h"

namespace launchscope::ui {

/// A block schedule in a plane with one row per SM, and time in microseconds on the x axis.
struct BlockRows {
    const BlockSchedule& schedule;
    std::vector<uint32_t>
        multiprocessors;  ///< The SM of each row, ascending. Includes every SM that ran a block.
    Plane plane;

    size_t getEndRow() const { return std::min<size_t>(plane.y.getEndCell(), multiprocessors.size()); }
    const std::vector<BlockLane>& getLanes(size_t row) const { return schedule.lanes[multiprocessors[row]]; }
    QRectF getLaneRect(size_t row, size_t lane) const;
    /// Returns the block at or within a few pixels of `point`.
    std::optional<uint32_t> findBlockAt(QPointF point) const;
    /// Returns a null rectangle if `block` is not in the schedule.
    QRectF getBlockRect(uint32_t block, const BlockRun& run) const;

    /// Takes time proportional to the pixel count, not the block count. Every SM that ran a block gets at
    /// least one row of pixels.
    void paint(const Canvas& canvas, const std::function<QRgb(const ScheduledBlock&)>& getColour,
               const std::function<QString(uint32_t block)>& getLabel) const;
};

}  // namespace launchscope::ui
