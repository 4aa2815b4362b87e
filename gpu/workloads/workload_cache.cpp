#include "workloads/workload_cache.h"

#include <utility>

#include "compiler/embedded_kernel.h"
#include "data/run_limits.h"
#include "ptx/kernel.h"
#include "support/format.h"
#include "support/parallel.h"
#include "workloads/input_files.h"
#include "workloads/reference_run.h"

namespace launchscope {
namespace {

TypedArray generateBuffer(const BufferSpec& spec, uint64_t elements, uint32_t seed,
                          const std::stop_token& stop) {
    const size_t bytes = elements * getElementSize(spec.type);
    if (spec.fill == nullptr) return {spec.type, std::make_shared<HostArray>(bytes, HostArray::Start::Zeros)};
    auto array = std::make_shared<HostArray>(bytes);
    parallelForChunks(elements, kBytesPerChunk / getElementSize(spec.type), stop,
                      [&](IndexRange chunk) { spec.fill(*array, chunk, seed); });
    return {spec.type, std::move(array)};
}

Dim3 computeShape(const BufferSpec& spec, const Dim3& n) {
    const Dim3 shape = spec.shape != nullptr ? spec.shape(n) : n;
    if (shape.volume() > kMaxElements) {
        throw InputError(formatText("At this N, {} has {}, and the limit is {}.", spec.name,
                                    formatCount(shape.volume(), "element"),
                                    formatGroupedInteger(kMaxElements)));
    }
    return shape;
}

}  // namespace

KernelInvocation WorkloadCache::makeInvocation(const Workload& workload, const Launch& launch,
                                               const std::vector<DataFilePtr>& inputs) {
    auto& kernel = kernels_[workload.kernel];
    if (!kernel) {
        const EmbeddedKernel& embedded = getEmbeddedKernel(workload.kernel);
        kernel = std::make_shared<const ptx::Kernel>(ptx::loadKernel(embedded.ptx, embedded.entry));
    }
    KernelInvocation invocation{.kernel = kernel, .launch = launch};
    invocation.loopBudget += launch.elements();  // One thread may process all elements.
    for (const BufferSpec& spec : workload.buffers) {
        invocation.arguments.emplace_back(BufferArgument{invocation.buffers.size()});
        const bool input = spec.fill != nullptr;
        invocation.buffers.push_back({spec.name, computeShape(spec, launch.n), {spec.type}, input, !input});
    }
    if (isMatrix(workload.info)) {
        for (const uint64_t side : {launch.n.x, launch.n.y})
            invocation.arguments.emplace_back(makeValueArgument(static_cast<uint32_t>(side)));
    }
    if (workload.isMatrixProduct) {
        const uint64_t inner = getInnerSize(inputs, launch.n);
        invocation.buffers[0].shape = computeShape(workload.buffers[0], {inner, launch.n.y});
        invocation.buffers[1].shape = computeShape(workload.buffers[1], {launch.n.x, inner});
        invocation.arguments.emplace_back(makeValueArgument(static_cast<uint32_t>(inner)));
    }
    invocation.arguments.insert(invocation.arguments.end(), workload.scalars.begin(), workload.scalars.end());
    return invocation;
}

TypedArray WorkloadCache::fillBuffers(const Workload& workload, KernelInvocation& invocation,
                                      const std::stop_token& stop, const Request& request) {
    const std::vector<DataFilePtr>& inputs = request.inputs;
    if (contents_.specs != workload.buffers || contents_.n != invocation.launch.n ||
        contents_.inputs != inputs)
        contents_ = {workload.buffers, invocation.launch.n, inputs};
    for (size_t i = 0; i < invocation.buffers.size(); ++i) {
        if (i == contents_.buffers.size())
            contents_.buffers.push_back(
                i < inputs.size()
                    ? convertToBufferContents(*inputs[i], workload, invocation, i)
                    : generateBuffer(workload.buffers[i], invocation.buffers[i].shape.volume(), i + 1, stop));
        invocation.buffers[i].initial = contents_.buffers[i];
    }
    const std::tuple cacheKey{workload.reference, invocation.launch.work, request.expected};
    if (std::exchange(contents_.expectedKey, cacheKey) != cacheKey) contents_.expected.reset();
    if (!contents_.expected) {
        contents_.expected = request.expected
                                 ? convertToBufferContents(*request.expected, workload, invocation,
                                                           invocation.buffers.size() - 1)
                                 : ReferenceRun(workload.reference, invocation).finish(stop);
    }
    return *contents_.expected;
}

}  // namespace launchscope
