#include "interpreter/interpreter_backend.h"

#include <ranges>

#include "interpreter/block_sample.h"
#include "interpreter/interpreter.h"

namespace launchscope {

ExecutionResult InterpreterBackend::execute(const KernelInvocation& invocation, const TaskControl& control,
                                            const std::optional<TypedArray>& /*likelyOutput*/) {
    // Counting costs slows the interpreter.
    constexpr uint64_t kMaxCountedBlocks = 64;
    interpreter::Options options{.countCosts = true};
    if (invocation.launch.blocks() > kMaxCountedBlocks) options.costWeights = sampleBlocks(invocation.launch);
    ExecutionResult result = interpreter::runKernel(invocation, control, options);
    result.costsEstimated =
        !options.costWeights.empty() && options.costWeights.size() < invocation.launch.blocks();
    if (result.costsEstimated && !result.complete) result.copyCostsFrom({});
    return result;
}

std::vector<uint64_t> listSampleBlocks(const Launch& launch) {
    const std::map<uint64_t, uint64_t> weights = sampleBlocks(launch);
    const auto blocks = std::views::keys(weights);
    return {blocks.begin(), blocks.end()};
}

ExecutionResult interpretSample(const KernelInvocation& invocation, const TaskControl& control) {
    const interpreter::Options options{listSampleBlocks(invocation.launch), true,
                                       sampleBlocks(invocation.launch)};
    ExecutionResult result = interpreter::runKernel(invocation, control, options);
    result.costsEstimated = options.costWeights.size() < invocation.launch.blocks();
    return result;
}

}  // namespace launchscope
