#include "scene/timeline_cache.h"

#include "metrics/performance.h"

namespace launchscope::ui {
namespace {

/// Drops the trace from the captured `result`, because a trace can take gigabytes.
template <class Value, class Compute>
void resetLazyValue(std::shared_future<Value>& value, bool exists, LaunchResult result, Compute compute) {
    result.dropTrace();
    value = exists ? std::async(std::launch::deferred, compute, std::move(result)).share()
                   : std::shared_future<Value>();
}

}  // namespace

void TimelineCache::update(const LaunchResult& result) {
    if (std::exchange(streams_, result.streams) != result.streams) {
        const bool exists = result.streams != nullptr;
        resetLazyValue(byStream, exists, result, buildTracksByStream);
        resetLazyValue(byEngine, exists, result, buildTracksByEngine);
        resetLazyValue(overlap, exists, result,
                       [](const LaunchResult& run) { return computeOverlap(*run.streams, run.launch); });
    }
    if (std::exchange(blocks_, result.blocks) != result.blocks)
        resetLazyValue(schedule, result.blocks != nullptr, result, buildBlockSchedule);
    if (result.timings.gpuKernel && result.trace && countedTrace_.lock() != result.trace) {
        bytes = countAccessedBytes(*result.trace);
        countedTrace_ = result.trace;
    }
}

void TimelineCache::prepare(const LaunchResult& result) {
    // Smaller timelines take a few milliseconds, so they are evaluated only if their view is opened.
    constexpr size_t kPrecomputeThreshold = 30'000;
    update(result);
    if (blocks_ && blocks_->blocks.size() > kPrecomputeThreshold) schedule.wait();
    if (!streams_ || streams_->operations.size() <= kPrecomputeThreshold) return;
    byStream.wait();
    byEngine.wait();
    overlap.wait();
}

}  // namespace launchscope::ui
