#pragma once

#include <map>
#include <memory>
#include <string>

#include "data/sweep.h"
#include "graphics/axis.h"
#include "graphics/theme.h"
#include "scene/program_tracks.h"
#include "scene/selection.h"
#include "scene/timeline_cache.h"

namespace launchscope::ui {

enum class ColourMode {
    Block,
    Thread,
    Warp,
    Lane,
    Stream,
    Segment,
    Iteration,
    Accesses,
    Value,
    Multiprocessor
};

/// The user's view settings.
struct ViewState {
    std::optional<size_t> buffer;  ///< Empty for the first output.
    ColourMode colourMode = ColourMode::Block;
    bool isColourModeChosen = false;  ///< If false, the launch determines the colour mode.
    bool logTime = false;
    bool byEngine = false;            ///< Groups the stream timeline's rows by engine.
    std::optional<double> playHead;   ///< A fraction of the SM timeline, in [0, 1).
    std::optional<int> architecture;  ///< For the occupancy view. Empty selects the device's.
    WarpChoice warp;
    std::optional<size_t> barrier;  ///< Overrides warp.step with a count of barriers passed.
    Selection selection;
    std::optional<uint32_t> selectedCall;  ///< An index into ProgramRun::calls.
    /// The program view's axis. If empty, it is time for a program with several streams, and else call order.
    std::optional<bool> isProgramByTime;
    /// A selected element that is out of range for the current N, as happens while a new N is typed. It is
    /// selected again once it is in range.
    std::optional<ElementSelection> deferredSelection;
    std::map<std::string, Viewport> viewports;  ///< By figure name.
};

/// A pinned run and its sweep, for comparison with later ones.
struct Baseline {
    LaunchResult result;  ///< Without its trace.
    TimelineCache timelineCache;
    std::shared_ptr<const Sweep> sweep;
};

/// All input to a figure.
struct Scene {
    LaunchResult result;
    ViewState state;
    Theme theme;
    Highlight highlight;
    /// The run that the timing views show, without its trace. It remains the previous launch until the new
    /// launch's times arrive, so that those views do not flicker while a slider moves.
    LaunchResult timed;
    bool timesAreCurrent = true;
    TimelineCache timelineCache;  ///< Derived from `timed`.
    std::shared_ptr<const ProgramTimelines>
        programTimelines;  ///< Derived from `result.program`, if it is set.
    std::optional<Baseline> baseline;
    std::shared_ptr<const Sweep>
        sweep;  ///< Persists across launches, so that the user can load each of its points.
    /// False if the requested launch is delayed, has failed or was cancelled.
    bool resultIsCurrent = true;

    /// Replaces the result with `snapshot`, and keeps the zoom and the selection where they remain valid.
    void show(LaunchResult snapshot, const TimelineCache* prepared = nullptr);
    /// Clears the selection if `selection` is not valid for the result.
    void select(const Selection& selection);
    void pinBaseline() { baseline = {timed, timelineCache, sweep}; }

    /// Returns nullopt if the play head is off, or if the SM timeline does not belong to `result`.
    std::optional<double> getPlayHeadUs() const;
    /// Returns the legend width, in ems, for the play head and the SM timeline's source.
    double getScheduleLegendEms() const;
    int getArchitecture() const;
    bool isProgramByTime() const;
    size_t getBufferIndex() const;
    const TracedBuffer& getBuffer() const { return result.trace->buffers[getBufferIndex()]; }
    Viewport getViewport(const std::string& figure) const;
};

Scene makeScene(const LaunchResult& result);

}  // namespace launchscope::ui
