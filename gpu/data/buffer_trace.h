#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "data/access_runs.h"
#include "support/index_set.h"

namespace launchscope {

enum class AccessKind { Read, Write, Atomic };

/// The accesses to one element, by kind.
struct ElementAccesses {
    AccessSummary reads;
    AccessSummary stores;
    AccessSummary atomics;

    /// Stores and atomics together.
    AccessSummary writes() const;

    /// Returns the lowest writer or, if no thread wrote the element, the lowest reader.
    std::optional<OwnerKey> owner() const;

    bool operator==(const ElementAccesses&) const = default;
};

/// The accesses of one kind and one width. A unit is 2^shift elements: 4 for a float4 access to floats.
struct TraceLayer {
    AccessKind kind = AccessKind::Read;
    uint32_t shift = 0;
    AccessRunList units;
};

/// Elements over which the same runs apply, so that their read and write counts are equal.
struct TraceSpan {
    struct Part {
        const TraceLayer* layer;
        const AccessRun* run;
    };

    IndexRange elements;
    std::span<const Part> parts;  ///< Empty if the elements were not accessed.

    ElementAccesses cell(uint64_t index) const;
};

/// Out-of-bounds accesses are recorded by element up to this distance from either end of a buffer. Others are
/// only counted.
constexpr int64_t kOutsideMargin = 2048;

/// Which threads accessed each element of a buffer.
struct BufferTrace {
    uint64_t elements = 0;
    std::vector<TraceLayer> layers;

    /// Out-of-bounds accesses of any kind, each at its first element. Units [0, kOutsideMargin) lie before
    /// the buffer, and the next kOutsideMargin units after it.
    AccessRunList outside;

    ElementAccesses cell(uint64_t index) const;

    /// Visits spans that cover `window` exactly, in order. The cost is proportional to the number of runs.
    void forEachSpan(IndexRange window, const std::function<void(const TraceSpan&)>& visit) const;

    /// The elements whose lowest or highest reader or writer is among `threads`.
    IndexSet findElementsAccessedBy(ThreadRange threads) const;

    /// `index` is negative, or at least `elements`.
    AccessSummary getOutOfBoundsAccesses(int64_t index) const;
    int64_t getMarginElementIndex(uint64_t unit) const;
};

/// Finds spans for ascending indices. It skips runs by exponential search, so the cost depends on the number
/// of queries and not on the size of the buffer.
class SpanCursor {
public:
    explicit SpanCursor(const BufferTrace& trace);

    /// Returns the span that begins at `index`. It is valid until the next call.
    TraceSpan findSpan(uint64_t index);

private:
    const BufferTrace& trace_;
    std::vector<AccessRunList::Cursor> cursors_;  ///< For each layer.
    std::vector<TraceSpan::Part> parts_;
};

}  // namespace launchscope
