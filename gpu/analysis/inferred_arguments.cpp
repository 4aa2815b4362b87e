#include "analysis/inferred_arguments.h"

#include "analysis/cause_rule.h"

namespace launchscope {
namespace {

std::string getFirstNonEmpty(std::initializer_list<std::string_view> messages) {
    const auto* found = std::ranges::find_if_not(messages, &std::string_view::empty);
    return found != messages.end() ? std::string(*found) : "";
}

/// Returns the guess that an out-of-bounds `finding` with an index depends on, or an empty string.
std::string findOverrunGuess(const LaunchResult& result, const InferredArguments& inferred,
                             const Finding& finding) {
    const std::string_view contents = inferred.dataDependentLines.contains(finding.line)
                                          ? "The access depends on buffer contents, which are a guess."
                                          : "";
    // Far below zero, an index was more likely computed from data than from a neighbour's position.
    if (finding.first < -32) return getFirstNonEmpty({inferred.floats, inferred.scalars, contents});
    if (finding.first < 0) return getFirstNonEmpty({inferred.scalars, contents});
    if (finding.space == MemorySpace::Shared)
        return getFirstNonEmpty({inferred.shared, inferred.block, inferred.hostArgument, contents});
    if (finding.space != MemorySpace::Global)
        return getFirstNonEmpty({inferred.scalars, inferred.hostArgument, contents});
    const bool isBeyondN = isThreadOutOfRange(result, finding.thread.value_or(0));
    if (inferred.isNSpecified && isBeyondN) return "";
    if (const auto size = inferred.sizes.find(finding.buffer); size != inferred.sizes.end())
        return size->second;
    if (!inferred.hostSizedBuffers.contains(finding.buffer)) return "";
    std::string launch = getFirstNonEmpty({inferred.sizeArgument, inferred.grid, inferred.block});
    if (!launch.empty() || isBeyondN) return launch;
    return getFirstNonEmpty({inferred.hostArgument, contents});
}

/// Returns the guess that `finding` depends on, or an empty string.
std::string findRelevantGuess(const LaunchResult& result, const InferredArguments& inferred,
                              const Finding& finding) {
    switch (finding.kind) {
        case FindingKind::Race: return finding.space == MemorySpace::Global ? inferred.scalars : "";
        case FindingKind::LoopLimitExceeded:
        case FindingKind::Trap:
        case FindingKind::UninitializedRead:
            return getFirstNonEmpty({inferred.scalars, inferred.hostArgument});
        case FindingKind::Misaligned: return inferred.hostArgument;
        case FindingKind::OutOfBounds:
            return finding.first ? findOverrunGuess(result, inferred, finding) : "";
        default: return "";
    }
}

bool isAccessedFrom(const TracedBuffer& buffer, uint64_t firstIndex) {
    bool isAccessed = false;
    if (firstIndex >= buffer.accesses.elements) return false;
    buffer.accesses.forEachSpan({firstIndex, buffer.accesses.elements}, [&](const TraceSpan& span) {
        const ElementAccesses cell = span.cell(span.elements.begin);
        isAccessed |= cell.reads.count != 0 || cell.writes().count != 0;
    });
    return isAccessed;
}

/// Whether the elements of an Unwritten `finding` are those that the file's own grid fails to cover.
bool isUncoveredByFileGrid(const LaunchResult& result, const InferredArguments& inferred,
                           const Finding& finding) {
    if (!inferred.isOnlyLaunch) return false;
    if (diagnoseUndersizedGrid2d(result, finding)) return true;
    // A kernel that reads beyond its grid, such as a pairwise sum, processes several elements per thread.
    const auto isAccessedBeyondGrid = [&](const TracedBuffer& buffer) {
        return isAccessedFrom(buffer, finding.first.value_or(0));
    };
    return diagnoseUndersizedGrid(result, finding) &&
           std::ranges::none_of(result.trace->buffers, isAccessedBeyondGrid);
}

}  // namespace

bool isThreadOutOfRange(const LaunchResult& result, ThreadId thread) {
    const Launch& launch = result.launch;
    const ThreadCoordinates coordinates = launch.locateThread(thread);
    const uint64_t x = coordinates.blockIdx.x * launch.block.x + coordinates.threadIdx.x;
    const uint64_t y = coordinates.blockIdx.y * launch.block.y + coordinates.threadIdx.y;
    if (!readsY(result)) return x >= coordinates.segment.length;
    return x >= launch.n.x || y >= launch.n.y;
}

void downgradeIfInferred(const LaunchResult& result, const InferredArguments& inferred, Finding& finding) {
    const TracedBuffer* output =
        result.trace->buffers.empty() ? nullptr : &result.trace->buffers[result.trace->output];
    if (finding.kind == FindingKind::Unwritten && isUncoveredByFileGrid(result, inferred, finding)) return;
    std::string guess = findRelevantGuess(result, inferred, finding);
    if (finding.kind == FindingKind::Unwritten && !(output->expected && output->name == finding.buffer)) {
        finding.severity = Severity::Warning;
        if (!inferred.isNSpecified && inferred.sizes.contains(finding.buffer))
            guess = inferred.sizes.at(finding.buffer);
    }
    if (guess.empty()) return;
    finding.severity = Severity::Warning;
    finding.message += " " + guess;
}

}  // namespace launchscope
