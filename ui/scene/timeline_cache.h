#pragma once

#include <future>

#include "metrics/block_schedule.h"
#include "metrics/overlap.h"
#include "scene/stream_tracks.h"

namespace launchscope::ui {

/// Data that the timing views derive from a run. Each future is evaluated on first use, and is not valid() if
/// the run lacks the corresponding timeline.
struct TimelineCache {
    std::shared_future<StreamTracks> byStream;
    std::shared_future<StreamTracks> byEngine;
    std::shared_future<Overlap> overlap;
    std::shared_future<BlockSchedule> schedule;
    uint64_t bytes = 0;  ///< Bytes that the kernel accessed. Set once the kernel is timed.

    /// Resets the values whose inputs differ from those of the previous result.
    void update(const LaunchResult& result);
    /// Calls update, then evaluates the values that would stall the UI. Call it on a worker thread.
    void prepare(const LaunchResult& result);

private:
    std::weak_ptr<const Trace> countedTrace_;
    std::shared_ptr<const StreamTimeline> streams_;
    std::shared_ptr<const BlockTimeline> blocks_;
};

}  // namespace launchscope::ui
