#include "data/buffer_trace.h"

#include <algorithm>

namespace launchscope {
namespace {

AccessSummary& getAccessesOfKind(ElementAccesses& cell, AccessKind kind) {
    return kind == AccessKind::Read ? cell.reads : kind == AccessKind::Write ? cell.stores : cell.atomics;
}

/// Returns the first unit of `run` for which `holds` is false. `holds` must be true only for a prefix.
template <class Predicate>
uint64_t findPartitionPoint(const AccessRun& run, Predicate holds) {
    uint64_t low = run.first;
    for (uint64_t high = run.end(); low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (holds(middle)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// The units of `run` whose thread is among `threads`.
template <class ThreadAt>
void collectUnits(const AccessRun& run, ThreadRange threads, ThreadAt threadAt,
                  std::vector<IndexRange>& units) {
    const uint64_t head = threadAt(run.first);
    const uint64_t tail = threadAt(run.end() - 1);
    if (std::max(head, tail) < threads.begin || std::min(head, tail) >= threads.end) return;
    const bool rising = head <= tail;
    const auto before = [&](uint64_t bound) {
        return findPartitionPoint(run, [&](uint64_t unit) { return (threadAt(unit) < bound) == rising; });
    };
    units.push_back(rising ? IndexRange{before(threads.begin), before(threads.end)}
                           : IndexRange{before(threads.end), before(threads.begin)});
}

}  // namespace

AccessSummary ElementAccesses::writes() const {
    AccessSummary all = stores;
    all.merge(atomics);
    return all;
}

std::optional<OwnerKey> ElementAccesses::owner() const {
    if (const AccessSummary written = writes(); written.count != 0) return written.lowest;
    if (reads.count != 0) return reads.lowest;
    return std::nullopt;
}

ElementAccesses TraceSpan::cell(uint64_t index) const {
    ElementAccesses result;
    for (const auto& [layer, run] : parts)
        getAccessesOfKind(result, layer->kind).merge(run->at(index >> layer->shift));
    return result;
}

ElementAccesses BufferTrace::cell(uint64_t index) const {
    ElementAccesses result;
    for (const TraceLayer& layer : layers)
        getAccessesOfKind(result, layer.kind).merge(layer.units.at(index >> layer.shift));
    return result;
}

SpanCursor::SpanCursor(const BufferTrace& trace) : trace_(trace) {
    for (const TraceLayer& layer : trace.layers) cursors_.push_back(layer.units.begin());
}

TraceSpan SpanCursor::findSpan(uint64_t index) {
    uint64_t until = trace_.elements;
    parts_.clear();
    for (size_t i = 0; i < cursors_.size(); ++i) {
        const TraceLayer& layer = trace_.layers[i];
        cursors_[i].seek(index >> layer.shift);
        if (cursors_[i].atEnd()) continue;
        const AccessRun& run = *cursors_[i];
        const bool begun = run.first <= index >> layer.shift;
        if (begun) parts_.push_back({&layer, &run});
        until = std::min(until, (begun ? run.end() : run.first) << layer.shift);
    }
    return {{index, until}, parts_};
}

void BufferTrace::forEachSpan(IndexRange window, const std::function<void(const TraceSpan&)>& visit) const {
    SpanCursor cursor(*this);
    for (uint64_t at = window.begin; at < std::min(window.end, elements);) {
        TraceSpan span = cursor.findSpan(at);
        at = span.elements.end = std::min(span.elements.end, window.end);
        visit(span);
    }
}

IndexSet BufferTrace::findElementsAccessedBy(ThreadRange threads) const {
    std::vector<IndexRange> found;
    for (const TraceLayer& layer : layers) {
        const size_t before = found.size();
        layer.units.forEachRunOfThreads(threads, [&](const AccessRun& run) {
            collectUnits(
                run, threads, [&](uint64_t unit) { return getOwnerThread(run.at(unit).lowest); }, found);
            collectUnits(run, threads, [&](uint64_t unit) { return run.at(unit).highest; }, found);
        });
        for (IndexRange& range : std::span(found).subspan(before)) {
            range = {range.begin << layer.shift, range.end << layer.shift};
        }
    }
    return IndexSet(std::move(found));
}

AccessSummary BufferTrace::getOutOfBoundsAccesses(int64_t index) const {
    const int64_t unit = kOutsideMargin + (index < 0 ? index : index - static_cast<int64_t>(elements));
    return unit < 0 ? AccessSummary{} : outside.at(unit);
}

int64_t BufferTrace::getMarginElementIndex(uint64_t unit) const {
    const int64_t offset = static_cast<int64_t>(unit) - kOutsideMargin;
    return offset < 0 ? offset : offset + static_cast<int64_t>(elements);
}

}  // namespace launchscope
