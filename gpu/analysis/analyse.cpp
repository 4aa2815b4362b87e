#include "analysis/analyse.h"

#include <algorithm>

#include "analysis/cause_rule.h"
#include "analysis/causes.h"
#include "analysis/element_checks.h"
#include "analysis/findings.h"
#include "metrics/verdict.h"
#include "ptx/kernel.h"
#include "support/format.h"

namespace launchscope {
namespace {

TracedBuffer makeTracedBuffer(const KernelInvocation& invocation, const KernelBuffer& kernelBuffer,
                              BufferResult observed) {
    TracedBuffer buffer{.name = kernelBuffer.name,
                        .shape = kernelBuffer.shape,
                        .output = kernelBuffer.output,
                        .values = std::move(observed.values),
                        .accesses = std::move(observed.accesses)};
    // An accumulator, such as a histogram bin, is not unwritten merely because no atomic updated it.
    const std::vector<TraceLayer>& layers = buffer.accesses.layers;
    const bool accumulates = std::ranges::count(layers, AccessKind::Atomic, &TraceLayer::kind) != 0 &&
                             std::ranges::count(layers, AccessKind::Write, &TraceLayer::kind) == 0;
    if (buffer.output && !accumulates) buffer.unwritten = findUnwrittenElements(buffer.accesses);
    buffer.raced =
        computeUnion(findRacedElements(buffer.accesses, invocation.launch, invocation.kernel->hasBarriers),
                     observed.racedInBlock);
    return buffer;
}

Verdict checkOutput(TracedBuffer& output, const TypedArray& expected, const CheckPolicy& policy,
                    const std::stop_token& stop) {
    output.expected = expected;
    if (policy.inferredArguments) {
        // An element that already holds the expected value, such as an empty bin, needs no store.
        const IndexSet differing = findWrongElements(output.values, expected, {}, stop, policy.tolerance);
        const auto containsDifference = [&](const IndexRange& range) { return differing.intersects(range); };
        if (std::ranges::none_of(output.unwritten.ranges(), containsDifference)) output.unwritten = {};
    }
    output.wrong = findWrongElements(output.values, expected, output.unwritten, stop, policy.tolerance);
    if (!output.wrong.empty() || !output.unwritten.empty()) return Verdict::Wrong;
    if (!policy.tolerance) output.values = expected;  // They are equal, so they can share memory.
    return Verdict::Correct;
}

/// Warns of a grid that is sized in bytes. A bounds check makes it harmless, so no other finding reports it.
void warnOfOversizedGrid(LaunchResult& result) {
    if (result.trace->buffers.empty() || !result.findings.empty()) return;
    const Finding advice{
        .kind = FindingKind::OversizedGrid,
        .severity = Severity::Warning,
        .buffer = result.trace->buffers[result.trace->output].name,
        .count = result.trace->idle.count(),
        .message = formatText("{} of {} are idle", formatGroupedInteger(result.trace->idle.count()),
                              formatCount(result.launch.threads(), "thread"))};
    if (2 * advice.count > result.launch.threads() && diagnoseGridSizedInBytes(result, advice))
        result.findings.push_back(advice);
}

}  // namespace

LaunchResult analyseExecution(LaunchResult result, const KernelInvocation& invocation,
                              ExecutionResult execution, const std::optional<TypedArray>& expected,
                              const CheckPolicy& policy, const std::stop_token& stop) {
    result.accesses = std::move(execution.costs);
    result.branches = std::move(execution.branches);
    result.costsEstimated = execution.costsEstimated;
    auto trace = std::make_shared<Trace>();
    trace->idle = std::move(execution.idle);
    trace->printed = std::move(execution.printed);
    for (size_t i = 0; i < invocation.buffers.size(); ++i) {
        trace->buffers.push_back(
            makeTracedBuffer(invocation, invocation.buffers[i], std::move(execution.buffers[i])));
    }
    const auto output = std::ranges::find_if(trace->buffers, &TracedBuffer::output);
    if (output != trace->buffers.end()) {
        trace->output = output - trace->buffers.begin();
        if (expected && execution.complete) result.verdict = checkOutput(*output, *expected, policy, stop);
    }
    result.trace = trace;

    result.findings = createFindings(invocation, *trace, execution.faults, execution.complete);
    if (policy.inferredArguments) warnOfOversizedGrid(result);
    for (Finding& finding : result.findings) {
        explainCause(result, finding);
        if (policy.inferredArguments) downgradeIfInferred(result, *policy.inferredArguments, finding);
    }
    std::ranges::stable_sort(result.findings, {}, &Finding::severity);
    reconcileVerdict(result);
    return result;
}

bool canRunUninstrumented(const LaunchResult& result) {
    return std::ranges::all_of(result.findings, [](const Finding& finding) {
        return finding.kind == FindingKind::Unwritten || finding.kind == FindingKind::WrongResult ||
               finding.kind == FindingKind::OversizedGrid;
    });
}

}  // namespace launchscope
