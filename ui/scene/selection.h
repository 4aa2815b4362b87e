#pragma once

#include <optional>
#include <variant>

#include "data/launch_result.h"

namespace launchscope::ui {

/// `index` may be outside the buffer, to select an out-of-bounds access.
struct ElementSelection {
    size_t buffer = 0;
    int64_t index = 0;
    bool operator==(const ElementSelection&) const = default;
};
struct ThreadSelection {
    ThreadId thread = 0;
    bool operator==(const ThreadSelection&) const = default;
};
struct BlockSelection {
    uint64_t block = 0;
    bool operator==(const BlockSelection&) const = default;
};
/// A copy or a kernel launch. It highlights the operation's segment.
struct OperationSelection {
    size_t operation = 0;
    bool operator==(const OperationSelection&) const = default;
};
using Selection =
    std::variant<std::monostate, ElementSelection, ThreadSelection, BlockSelection, OperationSelection>;

/// The threads, segment and elements that a selection highlights in every view.
struct Highlight {
    ThreadRange threads;
    std::optional<ThreadId> conflictingThread;  ///< The highest writer of an element with a data race.
    std::optional<uint32_t> segment;
    IndexSet elements;             ///< Indices in the displayed buffer.
    std::optional<int64_t> index;  ///< The selected element, or the first of `elements`.
};

bool isInBounds(const TracedBuffer& buffer, int64_t index);
/// Returns the lowest writer, or else the lowest reader. For an out-of-bounds `index`, returns the lowest
/// thread that tried to access it.
std::optional<OwnerKey> findOwner(const TracedBuffer& buffer, int64_t index);
bool isValidSelection(const LaunchResult& result, const Selection& selection);
/// `selection` must be valid for `result`.
Highlight computeHighlight(const LaunchResult& result, const Selection& selection, size_t buffer);
/// Returns a selection of the first element or thread that `finding` refers to.
Selection makeFindingSelection(const LaunchResult& result, const Finding& finding);

}  // namespace launchscope::ui
