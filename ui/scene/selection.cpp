#include "scene/selection.h"

namespace launchscope::ui {
namespace {

/// The trace knows only each element's lowest and highest reader, so one thread's reads come from its log.
IndexSet findAccessedElements(const LaunchResult& result, ThreadRange threads, size_t buffer) {
    const TracedBuffer& traced = result.trace->buffers[buffer];
    if (result.logs && !traced.output && threads.end - threads.begin == 1) {
        const ThreadCoordinates coordinates = result.launch.locateThread(ThreadId(threads.begin));
        if (const auto log = result.logs(coordinates.block); log && log->complete)
            return log->findElementsReadBy(coordinates.thread, buffer);
    }
    return traced.accesses.findElementsAccessedBy(threads);
}

}  // namespace

bool isInBounds(const TracedBuffer& buffer, int64_t index) {
    return index >= 0 && uint64_t(index) < buffer.accesses.elements;
}

std::optional<OwnerKey> findOwner(const TracedBuffer& buffer, int64_t index) {
    if (isInBounds(buffer, index)) return buffer.accesses.cell(index).owner();
    const AccessSummary outOfBounds = buffer.accesses.getOutOfBoundsAccesses(index);
    return outOfBounds.count != 0 ? std::optional(outOfBounds.lowest) : std::nullopt;
}

bool isValidSelection(const LaunchResult& result, const Selection& selection) {
    if (!result.trace) return false;
    if (const auto* selected = std::get_if<ElementSelection>(&selection)) {
        if (selected->buffer >= result.trace->buffers.size()) return false;
        const TracedBuffer& buffer = result.trace->buffers[selected->buffer];
        return isInBounds(buffer, selected->index) || findOwner(buffer, selected->index);
    }
    if (const auto* selected = std::get_if<ThreadSelection>(&selection))
        return selected->thread < result.launch.threads();
    if (const auto* selected = std::get_if<BlockSelection>(&selection))
        return selected->block < result.launch.blocks();
    const auto* selected = std::get_if<OperationSelection>(&selection);
    return selected && result.streams && selected->operation < result.streams->operations.size();
}

Highlight computeHighlight(const LaunchResult& result, const Selection& selection, size_t buffer) {
    const Launch& launch = result.launch;
    Highlight highlight;
    if (const auto* element = std::get_if<ElementSelection>(&selection)) {
        const TracedBuffer& selectedBuffer = result.trace->buffers[element->buffer];
        highlight.index = element->index;
        if (const auto owner = findOwner(selectedBuffer, element->index))
            highlight.threads = {getOwnerThread(*owner), uint64_t{getOwnerThread(*owner)} + 1};
        if (selectedBuffer.raced.contains(element->index))
            highlight.conflictingThread = selectedBuffer.accesses.cell(element->index).writes().highest;
    } else if (const auto* thread = std::get_if<ThreadSelection>(&selection)) {
        highlight.threads = {thread->thread, uint64_t{thread->thread} + 1};
    } else if (const auto* block = std::get_if<BlockSelection>(&selection)) {
        highlight.threads = launch.getBlockThreads(block->block);
    } else if (const auto* selected = std::get_if<OperationSelection>(&selection)) {
        highlight.threads = launch.segment(result.streams->operations[selected->operation].segment).threads;
    }
    if (highlight.threads.begin == highlight.threads.end) return highlight;
    highlight.segment = launch.locateThread(highlight.threads.begin).segment.index;
    if (highlight.index || result.trace->buffers.empty()) return highlight;
    highlight.elements = findAccessedElements(result, highlight.threads, buffer);
    if (!highlight.elements.empty()) highlight.index = int64_t(highlight.elements.ranges().front().begin);
    return highlight;
}

Selection makeFindingSelection(const LaunchResult& result, const Finding& finding) {
    if (!result.trace || (finding.launchIndex && finding.launchIndex != result.launchIndex)) return {};
    for (size_t i = 0; finding.first && i < result.trace->buffers.size(); ++i) {
        const ElementSelection selected{i, *finding.first};
        if (result.trace->buffers[i].name == finding.buffer && isValidSelection(result, selected))
            return selected;
    }
    return finding.thread ? Selection(ThreadSelection{*finding.thread}) : Selection();
}

}  // namespace launchscope::ui
