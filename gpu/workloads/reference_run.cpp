#include "workloads/reference_run.h"

#include <algorithm>
#include <bit>

#include "support/parallel.h"

namespace launchscope {

ReferenceRun::ReferenceRun(const Reference& reference, const KernelInvocation& invocation)
    : reference_(reference),
      invocation_(invocation),
      output_(std::make_shared<HostArray>(invocation.buffers.back().bytes())) {
    const uint64_t cost = reference.cost != nullptr ? reference.cost(invocation.launch) : 1;
    chunkSize_ = std::max<uint64_t>((uint64_t{1} << 17) / std::bit_ceil(cost), 256);
    zeroInParallel(output_->data(), output_->bytes());  // It also keeps page faults out of the times.
}

uint64_t ReferenceRun::getElementCount() const {
    return reference_.split == Split::Input ? invocation_.launch.elements()
                                            : invocation_.buffers.back().shape.volume();
}

void ReferenceRun::compute(IndexRange range, const std::stop_token& stop) {
    for (uint64_t index = range.begin; index < range.end && !stop.stop_requested(); index += chunkSize_)
        reference_.compute({invocation_, *output_, {index, std::min(index + chunkSize_, range.end)}});
}

TypedArray ReferenceRun::finish(const std::stop_token& stop) && {
    parallelForChunks(getElementCount(),
                      reference_.split == Split::Sequential ? getElementCount() : chunkSize_, stop,
                      [&](IndexRange chunk) { compute(chunk, stop); });
    throwIfStopped(stop);
    return {invocation_.buffers.back().initial.type, std::move(output_)};
}

}  // namespace launchscope
