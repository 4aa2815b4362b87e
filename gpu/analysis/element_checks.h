#pragma once

#include <stop_token>

#include "analysis/inferred_arguments.h"
#include "data/buffer_trace.h"
#include "data/launch.h"
#include "data/typed_array.h"
#include "support/index_set.h"

namespace launchscope {

IndexSet findUnwrittenElements(const BufferTrace& accesses);

/// Returns the elements that one thread stores to and another accesses, without ordering. If `hasBarriers` is
/// set, only threads of different blocks count.
IndexSet findRacedElements(const BufferTrace& accesses, const Launch& launch, bool hasBarriers);

/// Returns the written elements that differ from `expected` in any bit or, for floats, by more than
/// `tolerance`.
IndexSet findWrongElements(const TypedArray& actual, const TypedArray& expected, const IndexSet& unwritten,
                           const std::stop_token& stop, const std::optional<Tolerance>& tolerance = {});

/// The lowest and the highest thread that accessed an element.
struct ThreadBounds {
    ThreadId lowest = 0;
    ThreadId highest = 0;
};
ThreadBounds getThreadBounds(const ElementAccesses& cell);

}  // namespace launchscope
