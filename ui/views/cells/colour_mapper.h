#pragma once

#include <array>

#include "graphics/legend.h"
#include "scene/scene.h"

namespace launchscope::ui {

/// The values of `--colour`, in the order of ColourMode. The option also accepts the last word alone.
inline constexpr std::array kColourModeNames{"block",   "thread",     "warp",         "lane",  "stream",
                                             "segment", "loop round", "access count", "value", "SM"};

inline QString getColourModeLabel(ColourMode mode) {
    return mode == ColourMode::Iteration ? "loop iteration" : kColourModeNames.at(size_t(mode));
}

/// Maps owners to colours. If blocks, segments or loop iterations would be too thin to distinguish, and would
/// alias, adjacent ones share a colour and the legend says so. The grouping depends on the zoom and not on
/// pixels, so the index map, the thread grid and an exported image agree.
class ColourMapper {
public:
    /// `cells` is the total cell count, of which 1 / zoom² are visible.
    ColourMapper(const Scene& scene, ColourMode requestedMode, uint64_t cells, double zoom);

    /// Returns the mode in effect, which is coarser than the requested mode if that is not visible at this
    /// zoom.
    ColourMode getMode() const { return mode_; }

    /// Fast for consecutive owners: it divides only when the colour changes.
    QRgb getOwnerColour(OwnerKey owner) {
        return blockTimeline_ ? getBlockRunColour(owner) : getThreadColour(owner);
    }

    /// Returns `colour` if the owner's block has finished at the play head, and otherwise the colour of a
    /// running or waiting block.
    QRgb applyPlayHead(OwnerKey owner, QRgb colour) const;
    bool isPlaying() const { return nowUs_.has_value(); }
    QRgb getCountColour(uint64_t accesses) const;
    QRgb getFractionColour(double fraction) const {
        return ramp_[fraction > 0 ? int(std::min(fraction, 1.0) * 255) : 0];
    }

    /// Returns a key that is equal for owners with the same label, or nullopt in modes without labels.
    std::optional<uint64_t> getGroup(OwnerKey owner) const;
    QString getLabel(OwnerKey owner) const;
    /// `values` describes the range of getFractionColour.
    Legend makeLegend(const QString& values = {}) const;

private:
    QRgb getThreadColour(OwnerKey owner) {
        if (mode_ == ColourMode::Iteration)
            return theme_.getCategoryColour(getOwnerIteration(owner) >> shift_);
        if (getOwnerThread(owner) - band_.begin >= band_.end - band_.begin) updateBand(getOwnerThread(owner));
        return usesRamp_ ? ramp_[(getOwnerThread(owner) - band_.begin) * rampStep_ >> 16] : bandColour_;
    }

    QRgb getBlockRunColour(OwnerKey owner);
    const BlockRun& getBlockRun(OwnerKey owner) const;
    bool hasFewBlocks() const;
    Legend makeModeLegend(const QString& values) const;
    void updateBand(ThreadId thread);
    uint64_t countGroups() const;

    const LaunchResult& result_;
    const Launch& launch_;
    const Theme& theme_;
    ColourMode requestedMode_;
    ColourMode mode_;
    int shift_ = 0;         ///< 2^shift neighbours share a colour.
    bool isTiled_ = false;  ///< shift_ applies to each dimension of a 2D or 3D grid.
    bool usesRamp_ = false;
    uint64_t rampStep_ = 0;  ///< Ramp entries per thread, in 16.16 fixed point.
    std::array<QRgb, 256> ramp_{};
    ThreadRange band_;  ///< Threads that share a colour, or that span the ramp once.
    QRgb bandColour_ = 0;
    std::optional<double> nowUs_;                   ///< The time of the play head.
    const BlockTimeline* blockTimeline_ = nullptr;  ///< Set if colours depend on a block's SM or time.
    bool isTimelineMissing_ = false;                ///< Colouring by SM fell back to colouring by block.
    Segment lastSegment_;
};

}  // namespace launchscope::ui
