#include "data/block_log.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <set>
#include <utility>

namespace launchscope {
namespace {

/// The events that each warp has yet to run. No queue is empty.
using WarpQueues = std::map<uint32_t, std::deque<uint32_t>>;

/// A step ends when the source line changes or a loop starts its next iteration.
void takeLineEvents(std::deque<uint32_t>& queue, const std::vector<WarpEvent>& events, BlockStep& step) {
    for (uint32_t reached = 0; !queue.empty(); queue.pop_front()) {
        const WarpEvent& event = events[queue.front()];
        if (event.line != step.line || event.instruction < reached) return;
        reached = event.instruction + 1;
        step.events.push_back(queue.front());
    }
}

void drainQueues(WarpQueues& queues, const std::vector<WarpEvent>& events, std::vector<BlockStep>& steps) {
    const auto getNextInstruction = [&](const auto& entry) {
        return events[entry.second.front()].instruction;
    };
    while (!queues.empty()) {
        const auto behind = std::ranges::min_element(queues, {}, getNextInstruction);
        BlockStep step{.line = events[behind->second.front()].line};
        for (auto& entry : queues) takeLineEvents(entry.second, events, step);
        std::erase_if(queues, [](const auto& entry) { return entry.second.empty(); });
        steps.push_back(std::move(step));
    }
}

/// Selects the arithmetic events that become steps. The compiler moves arithmetic between lines, so only
/// lines without other events count, once for each loop iteration.
class ArithmeticFilter {
public:
    explicit ArithmeticFilter(const std::vector<WarpEvent>& events) {
        for (const WarpEvent& event : events) {
            if (event.kind != WarpEvent::Kind::Arithmetic) busyLines_.insert(event.line);
        }
    }

    /// Must be called for the events in execution order.
    bool isStepEvent(const WarpEvent& event) {
        if (event.instruction < std::exchange(reached_[event.warp], event.instruction))
            seen_[event.warp].clear();
        return event.kind != WarpEvent::Kind::Arithmetic ||
               (!busyLines_.contains(event.line) && seen_[event.warp].insert(event.line).second);
    }

private:
    std::set<int> busyLines_{0};
    std::map<uint32_t, uint32_t> reached_;  ///< Each warp's last instruction.
    std::map<uint32_t, std::set<int>> seen_;
};

}  // namespace

IndexRange BlockLog::getAccessedElements(const WarpAccess& access, uint32_t lane) const {
    const uint32_t bytes = memories[access.memory].elementBytes;
    return {access.offsets[lane] / bytes, divideRoundingUp(access.offsets[lane] + access.width, bytes)};
}

IndexSet BlockLog::findElementsReadBy(uint32_t thread, size_t memory) const {
    const uint32_t lane = thread % kWarpSize;
    std::vector<IndexRange> ranges;
    for (const WarpEvent& event : events) {
        if (event.kind != WarpEvent::Kind::Access || event.warp != thread / kWarpSize || !event.has(lane))
            continue;
        const WarpAccess& access = accesses[event.access];
        if (access.memory == memory && access.kind != AccessKind::Write)
            ranges.push_back(getAccessedElements(access, lane));
    }
    return IndexSet(std::move(ranges));
}

std::vector<BlockStep> groupEventsIntoSteps(const std::vector<WarpEvent>& events) {
    std::vector<BlockStep> steps;
    WarpQueues queues;
    ArithmeticFilter filter(events);
    for (uint32_t i = 0; i < events.size(); ++i) {
        if (events[i].kind == WarpEvent::Kind::Barrier) {
            drainQueues(queues, events, steps);
            steps.push_back({.line = events[i].line, .barrier = true});
        } else if (filter.isStepEvent(events[i])) {
            queues[events[i].warp].push_back(i);
        }
    }
    drainQueues(queues, events, steps);
    return steps;
}

MemoryOperationCounts countMemoryOperations(const BlockLog& log, size_t steps) {
    MemoryOperationCounts traffic;
    for (size_t i = 0; i < steps; ++i) {
        traffic.barriers += log.steps[i].barrier ? 1 : 0;
        for (const uint32_t number : log.steps[i].events) {
            const WarpEvent& event = log.events[number];
            if (event.kind != WarpEvent::Kind::Access) continue;
            const WarpAccess& access = log.accesses[event.access];
            const bool shared = log.memories[access.memory].space == MemorySpace::Shared;
            const int lanes = std::popcount(event.lanes);
            if (access.kind != AccessKind::Write)
                (shared ? traffic.sharedLoads : traffic.globalLoads) += lanes;
            if (access.kind != AccessKind::Read)
                (shared ? traffic.sharedStores : traffic.globalStores) += lanes;
        }
    }
    return traffic;
}

size_t findAdjacentBarrier(const BlockLog& log, size_t steps, bool forwards) {
    const size_t end = forwards ? log.steps.size() : 0;
    while (steps != end) {
        steps = forwards ? steps + 1 : steps - 1;
        if (steps != 0 && log.steps[steps - 1].barrier) break;
    }
    return steps;
}

}  // namespace launchscope
