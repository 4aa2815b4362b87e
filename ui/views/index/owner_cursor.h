#pragma once

#include "scene/selection.h"

namespace launchscope::ui {

/// A faster findOwner for indices in ascending order.
class OwnerCursor {
public:
    explicit OwnerCursor(const TracedBuffer& buffer) : buffer_(buffer), cursor_(buffer.accesses) {}

    std::optional<OwnerKey> findNext(int64_t index) {
        if (!isInBounds(buffer_, index)) return findOwner(buffer_, index);
        if (uint64_t(index) >= span_.elements.end) span_ = cursor_.findSpan(index);
        if (span_.parts.size() != 1) return span_.cell(index).owner();
        return span_.parts[0].run->at(index >> span_.parts[0].layer->shift).lowest;
    }

private:
    const TracedBuffer& buffer_;
    SpanCursor cursor_;
    TraceSpan span_;
};

}  // namespace launchscope::ui
