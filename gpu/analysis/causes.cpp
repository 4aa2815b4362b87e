#include "analysis/causes.h"

#include <utility>

#include "analysis/cause_rule.h"
#include "analysis/inferred_arguments.h"
#include "data/launch_format.h"
#include "support/format.h"

namespace launchscope {
namespace {

std::string_view getSegmentSuffix(const Launch& launch) {
    return launch.segments > 1 ? " in a segment" : "";
}

/// A kernel that never reads blockIdx computes the same indices in every block.
std::optional<Cause> diagnoseIgnoredBlockIndex(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    if (readsBuiltIn(result, "blockIdx.x") || (finding.kind == FindingKind::Race && launch.grid.x == 1))
        return std::nullopt;
    const std::string offset = "Add blockIdx.x * blockDim.x to the index";
    if (finding.kind == FindingKind::Race) {
        return Cause{formatText("the index ignores blockIdx.x, so all {} compute the same elements",
                                formatCount(launch.grid.x, "block")),
                     offset + ", or launch 1 block.", replaceGrid(result.request, Dim3{1})};
    }
    if (readsY(result) || launch.block.x >= launch.segmentSize ||
        (result.request.file && finding.first != static_cast<int64_t>(launch.block.x)))
        return std::nullopt;
    Cause cause{
        formatText("the index ignores blockIdx.x, so a block of {} threads covers only that many of {}{}",
                   formatGroupedInteger(launch.block.x), formatCount(launch.segmentSize, "element"),
                   getSegmentSuffix(launch)),
        offset + ", and launch enough blocks."};
    if (launch.segmentSize <= LaunchLimits{}.threadsPerBlock) {
        cause.fix = formatText("Use 1 block of {}.", formatCount(launch.segmentSize, "thread"));
        cause.fixedRequest = replaceGrid(result.request, Dim3{1});
        cause.fixedRequest->block = Dim3{launch.segmentSize};
    }
    return cause;
}

/// Threads that differ only along an axis that the kernel never reads get the same index.
std::optional<Cause> diagnoseIgnoredAxis(const LaunchResult& result, const Finding& /*finding*/) {
    Dim3 block = result.launch.block;
    Dim3 grid = result.launch.grid;
    std::vector<std::string> ignored;
    const auto flatten = [&](Dim3& size, const std::string& builtIn) {
        for (const auto& [name, axis] : {std::pair{".y", &Dim3::y}, {".z", &Dim3::z}}) {
            if (size.*axis == 1 || readsBuiltIn(result, builtIn + name)) continue;
            ignored.push_back(builtIn + name);
            size.x *= std::exchange(size.*axis, 1);
        }
    };
    flatten(block, "threadIdx");
    flatten(grid, "blockIdx");
    if (ignored.empty()) return std::nullopt;
    Request fixed = grid == result.launch.grid ? result.request : replaceGrid(result.request, grid);
    fixed.block = block;
    return Cause{
        formatText(
            "the kernel never reads {}, so threads that differ only in that dimension use the same index",
            joinValues(ignored, " or ")),
        formatText("Use a 1D launch with blocks of {}.", formatSize(block)), fixed};
}

/// In a total computed with atomics, a launch that skips or repeats elements causes only a wrong value.
std::optional<Cause> diagnoseWrongTotal(const LaunchResult& result, const Finding& finding) {
    if (findBuffer(result, finding)->accesses.cell(*finding.first).stores.count != 0) return std::nullopt;
    const std::optional<Cause> repeated = diagnoseIgnoredAxis(result, finding);
    return repeated ? repeated : diagnoseUndersizedGrid(result, finding);
}

/// Without a bounds check, a thread past its segment's end overruns the buffer or races with the next
/// segment.
std::optional<Cause> diagnoseExcessThreads(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    const Segment last = launch.segment(launch.segments - 1);
    const bool usesBlocks = readsBuiltIn(result, "blockIdx.x");
    const uint64_t threads = last.block.x * (usesBlocks ? last.grid.x : 1);
    const bool pastTheEnd = finding.kind == FindingKind::Race
                                ? launch.segments > 1
                                : finding.first >= static_cast<int64_t>(launch.elements());
    // An index below the thread's own, as in out[blockIdx.x], is not one that a bounds check on threads would
    // stop.
    const bool isIndexedByThread =
        readsY(result) || finding.first >= static_cast<int64_t>(finding.thread.value_or(0) % threads);
    if (result.request.file && finding.kind == FindingKind::OutOfBounds &&
        (!isIndexedByThread || !isThreadOutOfRange(result, finding.thread.value_or(0))))
        return std::nullopt;
    if (finding.space != MemorySpace::Global || !pastTheEnd || threads <= last.length) return std::nullopt;
    Cause cause{formatText("{} run for {}{}, and no bounds check stops the extra threads",
                           formatCount(threads, "thread"), formatCount(last.length, "element"),
                           launch.segments > 1 ? " in the last segment" : ""),
                "Add the bounds check if (i < n)."};
    if (!usesBlocks && result.request.block) {
        cause.fix = "Add the bounds check if (i < n), or launch one thread for each element.";
        cause.fixedRequest = result.request;
        cause.fixedRequest->block.reset();
    }
    return cause;
}

std::vector<CauseRule> getCauseRules(const Finding& finding) {
    switch (finding.kind) {
        case FindingKind::Unwritten:
            return {diagnoseMissingStore,     diagnose1dLaunchOf2dKernel, diagnoseSwappedAxes,
                    diagnoseUndersizedGrid2d, diagnoseMissingBlockOffset, diagnoseIgnoredBlockIndex,
                    diagnoseUndersizedGrid};
        case FindingKind::OutOfBounds:
            return {diagnoseMissingDynamicShared, diagnoseGridSizedInBytes, diagnoseSwappedAxes,
                    diagnoseBoundsCheck, diagnoseExcessThreads};
        case FindingKind::WrongResult: return {diagnoseWrongTotal};
        case FindingKind::OversizedGrid: return {diagnoseGridSizedInBytes};
        case FindingKind::Race:
            if (finding.space == MemorySpace::Global)
                return {diagnoseMissingThreadIndex, diagnoseMissingBlockOffset, diagnoseIgnoredBlockIndex,
                        diagnoseIgnoredAxis,        diagnoseSwappedAxes,        diagnoseBoundsCheck,
                        diagnoseExcessThreads};
            [[fallthrough]];
        default: return {};
    }
}

std::string_view getGeneralFix(const Finding& finding) {
    switch (finding.kind) {
        case FindingKind::Unwritten:
            return "Check that the index reaches every element, and that the bounds check accepts it.";
        case FindingKind::OutOfBounds: return "Check that the index is less than the size before the access.";
        case FindingKind::Misaligned:
            return "Align each address to a multiple of the access size, or use a smaller type.";
        case FindingKind::Race:
            return finding.space == MemorySpace::Shared
                       ? "Put __syncthreads() between the two accesses, or use an atomic operation."
                       : "Let only one thread access each element, or use an atomic operation.";
        case FindingKind::UninitializedRead:
            return "Write every element first, with zeros past the data's end, and then call "
                   "__syncthreads().";
        case FindingKind::DivergentBarrier:
            return "Move __syncthreads() out of the branch, so that all threads reach the same one.";
        case FindingKind::WarpDeadlock:
            return "Let every lane in the mask call the same primitive with the same mask, or remove the "
                   "other lanes from the mask.";
        case FindingKind::LoopLimitExceeded: return "Check that the loop's counter moves towards its end.";
        case FindingKind::Trap: return "Check the condition on that line.";
        case FindingKind::Incomplete: return "Use a smaller N, or the CPU back end, which has no time limit.";
        default: return "Check the arithmetic, and the index of each input.";
    }
}

}  // namespace

std::optional<Cause> diagnoseUndersizedGrid(const LaunchResult& result, const Finding& finding) {
    const Launch& launch = result.launch;
    const uint64_t elementsPerBlock = launch.block.x * launch.elementsPerThread;
    const uint64_t covered = launch.grid.x * elementsPerBlock;
    if (!readsBuiltIn(result, "blockIdx.x") || readsY(result) || covered >= launch.segmentSize ||
        (result.request.file && finding.first != static_cast<int64_t>(covered)))
        return std::nullopt;
    return Cause{formatText("{} of {} cover{} {} of {}{}", formatCount(launch.grid.x, "block"),
                            formatGroupedInteger(launch.block.x), launch.grid.x == 1 ? "s" : "",
                            formatGroupedInteger(covered), formatCount(launch.segmentSize, "element"),
                            getSegmentSuffix(launch)),
                 formatText("Round the grid up: {}.",
                            formatCount(divideRoundingUp(launch.segmentSize, elementsPerBlock), "block")),
                 replaceGrid(result.request, std::nullopt)};
}

void explainCause(const LaunchResult& result, Finding& finding) {
    Cause cause{.fix = std::string(getGeneralFix(finding))};
    for (const CauseRule rule : getCauseRules(finding)) {
        if (auto found = rule(result, finding)) {
            cause = std::move(*found);
            break;
        }
    }
    finding.message += cause.clause.empty() ? "." : ": " + cause.clause + ".";
    finding.fix = std::move(cause.fix);
    finding.fixedRequest = std::move(cause.fixedRequest);
}

}  // namespace launchscope
