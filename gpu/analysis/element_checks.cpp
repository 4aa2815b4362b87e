#include "analysis/element_checks.h"

#include <algorithm>
#include <cstring>

#include "support/parallel.h"

namespace launchscope {
namespace {

class InterBlockRaceChecker {
public:
    InterBlockRaceChecker(const Launch& launch, bool hasBarriers)
        : launch_(launch),
          hasBarriers_(hasBarriers),
          segmentsInOrder_(launch.streams == 1 && launch.segments > 1) {}

    void collectRaces(const TraceSpan& span, IndexSet& raced) const {
        const ElementAccesses head = span.cell(span.elements.begin);
        if (head.stores.count == 0 || uint64_t{head.writes().count} + head.reads.count == 1) return;
        const ElementAccesses tail = span.cell(span.elements.end - 1);

        // Thread IDs are linear along runs of one width, so a property of both ends holds between them.
        const bool linear = std::ranges::all_of(span.parts, [&](const TraceSpan::Part& part) {
            return part.layer->shift == span.parts[0].layer->shift;
        });
        if (linear && !hasMultipleThreads(head) && !hasMultipleThreads(tail)) return;
        if (!hasBarriers_ && !segmentsInOrder_ && linear && hasMultipleWriters(head) &&
            hasMultipleWriters(tail)) {
            raced.append(span.elements);
            return;
        }
        for (uint64_t i = span.elements.begin; i < span.elements.end; ++i) {
            if (isUnordered(getThreadBounds(span.cell(i)))) raced.append({i, i + 1});
        }
    }

private:
    static bool hasMultipleThreads(const ElementAccesses& cell) {
        return getThreadBounds(cell).lowest != getThreadBounds(cell).highest;
    }
    static bool hasMultipleWriters(const ElementAccesses& cell) {
        return getOwnerThread(cell.stores.lowest) != cell.stores.highest;
    }

    bool isUnordered(ThreadBounds bounds) const {
        if (bounds.lowest == bounds.highest) return false;
        if (!hasBarriers_ && !segmentsInOrder_) return true;
        const ThreadCoordinates lowest = launch_.locateThread(bounds.lowest);
        const ThreadCoordinates highest = launch_.locateThread(bounds.highest);
        if (segmentsInOrder_ && lowest.segment.index != highest.segment.index) return false;
        return !hasBarriers_ || lowest.block != highest.block;
    }

    const Launch& launch_;
    bool hasBarriers_;
    bool segmentsInOrder_;  ///< The kernels of one stream run one after another.
};

void collectDifferences(const TypedArray& actual, const TypedArray& expected, IndexRange range,
                        const std::optional<Tolerance>& tolerance, IndexSet& differences) {
    const bool usesTolerance =
        tolerance && (actual.type == ElementType::Float || actual.type == ElementType::Double);
    const size_t size = getElementSize(actual.type);
    const auto differ = [&](uint64_t first, uint64_t count) {
        return std::memcmp(actual.array->data() + first * size, expected.array->data() + first * size,
                           count * size) != 0;
    };
    if (range.end <= range.begin || !differ(range.begin, range.size())) return;
    for (uint64_t i = range.begin; i < range.end; ++i) {
        if (differ(i, 1) &&
            !(usesTolerance && tolerance->isWithinTolerance(actual.number(i), expected.number(i))))
            differences.append({i, i + 1});
    }
}

}  // namespace

ThreadBounds getThreadBounds(const ElementAccesses& cell) {
    AccessSummary all = cell.writes();
    all.merge(cell.reads);
    return {getOwnerThread(all.lowest), all.highest};
}

IndexSet findUnwrittenElements(const BufferTrace& accesses) {
    IndexSet unwritten;
    accesses.forEachSpan({0, accesses.elements}, [&](const TraceSpan& span) {
        const auto reads = [](const TraceSpan::Part& part) { return part.layer->kind == AccessKind::Read; };
        if (std::ranges::all_of(span.parts, reads)) unwritten.append(span.elements);
    });
    return unwritten;
}

IndexSet findRacedElements(const BufferTrace& accesses, const Launch& launch, bool hasBarriers) {
    IndexSet raced;
    if (std::ranges::find(accesses.layers, AccessKind::Write, &TraceLayer::kind) == accesses.layers.end())
        return raced;
    const InterBlockRaceChecker checker(launch, hasBarriers);
    accesses.forEachSpan({0, accesses.elements},
                         [&](const TraceSpan& span) { checker.collectRaces(span, raced); });
    return raced;
}

IndexSet findWrongElements(const TypedArray& actual, const TypedArray& expected, const IndexSet& unwritten,
                           const std::stop_token& stop, const std::optional<Tolerance>& tolerance) {
    if (actual.array == expected.array) return {};
    const uint64_t chunkSize = kBytesPerChunk / getElementSize(actual.type);
    std::vector<IndexSet> chunks(divideRoundingUp(actual.size(), chunkSize));
    parallelForChunks(actual.size(), chunkSize, stop, [&](IndexRange chunk) {
        IndexSet& found = chunks[chunk.begin / chunkSize];
        uint64_t position = chunk.begin;
        for (const IndexRange& gap : unwritten.findOverlapping(chunk)) {
            collectDifferences(actual, expected, {position, gap.begin}, tolerance, found);
            position = gap.end;
        }
        collectDifferences(actual, expected, {position, chunk.end}, tolerance, found);
    });
    IndexSet wrong;
    for (const IndexSet& chunk : chunks) {
        for (const IndexRange& range : chunk.ranges()) wrong.append(range);
    }
    return wrong;
}

}  // namespace launchscope
