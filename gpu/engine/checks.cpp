#include "engine/checks.h"

#include <algorithm>
#include <cstring>

#include "analysis/element_checks.h"
#include "interpreter/interpreter.h"
#include "interpreter/interpreter_backend.h"
#include "ptx/dependence.h"
#include "ptx/kernel.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

constexpr uint64_t kMaxFullyCheckedThreads = 65'536;

constexpr std::string_view kCheckNames = "races within a block, shared memory and barriers";

}  // namespace

PreflightResult checkBeforeGpu(const KernelInvocation& invocation, bool isBuiltIn,
                               const TaskControl& control) {
    const ptx::Kernel& kernel = *invocation.kernel;
    if (isBuiltIn && !kernel.hasBarriers &&
        kernel.getStaticSharedBytes() + invocation.launch.sharedBytes == 0) {
        // There is nothing to check, and only short blocks are worth running for their costs.
        if (invocation.launch.work != 0 || invocation.launch.elements() / invocation.launch.threads() > 16)
            return {};
        return {interpretSample(invocation, {control.stop})};
    }
    // A GPU cannot interrupt a deadlocked warp, and any block may contain one.
    const bool needsAllBlocks = !isBuiltIn && mayDeadlockWarp(kernel);
    if (const auto found = interpreter::findUnsupportedInstruction(kernel)) {
        if (needsAllBlocks) {
            throw InputError(formatText(
                "Line {} uses {}, which the interpreter cannot run. The kernel's warp primitives therefore "
                "cannot be checked for a deadlock, which would hang the GPU.",
                found->line, found->instruction));
        }
        return {.coverage = {
                    .message = formatText(
                        "No block was checked for {}: line {} uses {}, which the interpreter cannot run.",
                        kCheckNames, found->line, found->instruction)}};
    }
    const TaskControl checking{control.stop,
                               [&](std::string_view, double done) { control.progress("Checking", done); }};
    const std::vector<uint64_t> sample = listSampleBlocks(invocation.launch);
    if (needsAllBlocks || invocation.launch.threads() <= kMaxFullyCheckedThreads ||
        sample.size() == invocation.launch.blocks()) {
        return {InterpreterBackend().execute(invocation, checking, {}),
                {.all = true, .message = formatText("Every block was checked for {}.", kCheckNames)}};
    }
    return {interpretSample(invocation, checking),
            {.sample = sample,
             .message = formatText("Only {} of {} were checked for {}.", sample.size(),
                                   formatCount(invocation.launch.blocks(), "block"), kCheckNames)}};
}

bool mayHangGpu(const ExecutionResult& checks) {
    return !checks.complete || std::ranges::any_of(checks.faults, [](const Fault& fault) {
        return fault.kind == FindingKind::DivergentBarrier || fault.kind == FindingKind::WarpDeadlock;
    });
}

ExecutionResult mergeChecks(ExecutionResult checks, ExecutionResult execution) {
    std::ranges::copy_if(checks.faults, std::back_inserter(execution.faults), [](const Fault& fault) {
        return fault.kind == FindingKind::Race || fault.kind == FindingKind::UninitializedRead;
    });
    for (size_t i = 0; i < checks.buffers.size(); ++i)
        execution.buffers[i].racedInBlock = std::move(checks.buffers[i].racedInBlock);
    execution.copyCostsFrom(checks);
    return execution;
}

bool matchesTracedOutput(const TracedBuffer& traced, const std::byte* measured) {
    const HostArray& array = *traced.values.array;
    if (std::memcmp(measured, array.data(), array.bytes()) == 0) return true;
    if (std::ranges::count(traced.accesses.layers, AccessKind::Atomic, &TraceLayer::kind) == 0) return false;
    const auto copy = std::make_shared<HostArray>(array.bytes());
    std::memcpy(copy->data(), measured, array.bytes());
    // Five significant digits of a float remain after a long sum in a different order.
    return findWrongElements({traced.values.type, copy}, traced.values, {}, {},
                             Tolerance{.digits = 5, .absolute = 1e-4})
        .empty();
}

}  // namespace launchscope
