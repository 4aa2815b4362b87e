#pragma once

#include "graphics/tracks.h"
#include "metrics/program_summary.h"

namespace launchscope::ui {

/// The meaning of Bar::kind in a program's tracks.
enum class ProgramBarKind : uint32_t { Host, Upload, Launch, Download, Memory, Loop, Error };

/// The rows of the program view: loops, host calls, streams and allocations.
struct ProgramTracks {
    /// Bar::id is an index into ProgramRun::calls. For an allocation it is the call that first names it, and
    /// for a loop it is the loop's first call.
    std::vector<Track> tracks;
    std::vector<CallGroup> loops;
    size_t firstCallTrack =
        0;  ///< The tracks in [firstCallTrack, firstMemoryTrack) have a bar for each call.
    size_t firstMemoryTrack = 0;
    size_t omittedAllocationCount = 0;
    double extent = 1;

    /// `firstCall` must be the id of a bar of kind ProgramBarKind::Loop.
    const CallGroup& getLoop(uint32_t firstCall) const;
};

/// The tracks of one run on both horizontal axes.
struct ProgramTimelines {
    explicit ProgramTimelines(const ProgramRun& run);

    ProgramTracks byOrder;         ///< Calls are side by side, and a loop is about as wide as a few calls.
    ProgramTracks byTime;          ///< In microseconds.
    bool isTimePreferred = false;  ///< There are several streams, and their work fills much of the time axis.
};

}  // namespace launchscope::ui
