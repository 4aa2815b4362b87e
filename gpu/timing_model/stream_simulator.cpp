#include "timing_model/stream_simulator.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace launchscope::model {
namespace {

constexpr auto kUploadEngine = static_cast<size_t>(OperationKind::Upload);
constexpr auto kDownloadEngine = static_cast<size_t>(OperationKind::Download);

}  // namespace

size_t StreamSimulator::getEngineIndex(OperationKind kind) const {
    return kind == OperationKind::Download && profile_.device.copyEngines < 2 ? kUploadEngine
                                                                              : static_cast<size_t>(kind);
}

double StreamSimulator::getSlowdown(size_t engine) const {
    if (engine == kUploadEngine && engines_[kDownloadEngine].running)
        return 1 + profile_.costs.uploadSlowdown;
    if (engine == kDownloadEngine && engines_[kUploadEngine].running)
        return 1 + profile_.costs.downloadSlowdown;
    return 1;
}

void StreamSimulator::submit(const Task& task) {
    Stream& stream = streams_[task.stream];
    stream.pending.push_back(tasks_.size());
    tasks_.push_back(task);
    if (stream.pending.size() == 1) enqueueNext(stream);
}

void StreamSimulator::enqueueNext(const Stream& stream) {
    const Task& next = tasks_[stream.pending.front()];
    double ready = next.submitTime;
    if (stream.last) {
        const Task& last = tasks_[*stream.last];
        ready = std::max(ready, last.interval.end + (last.kind == next.kind ? profile_.costs.sameEngine
                                                                            : profile_.costs.otherEngine));
        const bool blocked = next.kind == OperationKind::Download && last.kind == OperationKind::Kernel &&
                             next.submitTime < last.interval.end;
        if (blocked) ready += profile_.costs.blockedDownload;
    }
    engines_[getEngineIndex(next.kind)].ready.emplace(ready, stream.pending.front());
}

void StreamSimulator::advance() {
    size_t first = 0;
    double nextEventTime = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < engines_.size(); ++i) {
        const Engine& engine = engines_[i];
        if (!engine.running && engine.ready.empty()) continue;
        const double at = std::max(
            now_, engine.running ? now_ + engine.remainingTime * getSlowdown(i) : engine.ready.top().first);
        if (at < nextEventTime) std::tie(nextEventTime, first) = std::pair(at, i);
    }
    for (size_t i = 0; i < engines_.size(); ++i)
        engines_[i].remainingTime -= (nextEventTime - now_) / getSlowdown(i);
    now_ = nextEventTime;

    Engine& engine = engines_[first];
    if (!engine.running) {
        engine.running = engine.ready.top().second;
        engine.ready.pop();
        engine.remainingTime = tasks_[*engine.running].exclusive;
        tasks_[*engine.running].interval.begin = now_;
        return;
    }
    Task& done = tasks_[*engine.running];
    done.interval.end = now_ + done.shared;
    Stream& stream = streams_[done.stream];
    stream.last = std::exchange(engine.running, std::nullopt);
    stream.pending.pop_front();
    if (!stream.pending.empty()) enqueueNext(stream);
}

double StreamSimulator::waitFor(size_t task) {
    const std::deque<size_t>& pending = streams_[tasks_[task].stream].pending;
    while (!pending.empty() && pending.front() <= task) advance();
    return tasks_[task].interval.end;
}

}  // namespace launchscope::model
