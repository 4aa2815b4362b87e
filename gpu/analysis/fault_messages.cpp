#include "analysis/fault_messages.h"

#include <array>

#include "data/launch_format.h"
#include "data/names.h"
#include "support/format.h"

namespace launchscope {
namespace {

std::string_view getAccessVerb(AccessKind kind) {
    return std::to_array<std::string_view>({"reads", "writes", "updates"}).at(static_cast<size_t>(kind));
}

std::string formatOverrun(const Fault& fault, const std::string& thread) {
    if (fault.buffer.empty()) {
        return formatText("{} used an address outside every buffer, first in {}",
                          formatCount(fault.count, "access"), thread);
    }
    return formatText("{} to {} went outside its {}, first in {}", formatCount(fault.count, "access"),
                      formatElementRange(fault.buffer, fault.first, fault.last),
                      formatCount(fault.bufferElements, "element"), thread);
}

std::string formatFault(const KernelInvocation& invocation, const Fault& fault) {
    const std::string thread = describeThread(invocation.launch, fault.thread);
    const std::string other = describeThread(invocation.launch, fault.otherThread.value_or(fault.thread));
    const std::string element = formatElementRange(fault.buffer, fault.first, fault.first);
    switch (fault.kind) {
        case FindingKind::OutOfBounds: return formatOverrun(fault, thread);
        case FindingKind::Misaligned:
            return formatText("{}{} used an address that is not a multiple of the access size, first in {}",
                              formatCount(fault.count, "access"),
                              fault.buffer.empty() ? "" : " to " + fault.buffer, thread);
        case FindingKind::Race:
            return formatText(
                "There is a data race on {} in {} memory, starting at {}: {} {} it on line {} and {} {} it "
                "on line {}, "
                "with no barrier between them",
                fault.buffer, getEnumName(fault.space), element, thread, getAccessVerb(fault.access),
                fault.line, other, getAccessVerb(fault.otherAccess), fault.otherLine);
        case FindingKind::UninitializedRead:
            return formatText(
                "{} of {} in {} memory {} read before {}, starting at {} and first by {}",
                formatCount(fault.count, "element"), fault.buffer, getEnumName(fault.space),
                fault.count == 1 ? "was" : "were",
                fault.space == MemorySpace::Shared ? "any thread wrote there" : "anything was written there",
                element, thread);
        case FindingKind::DivergentBarrier:
            return formatText(
                "Threads of one block wait at different barriers: {} on line {} and {} on line {}", thread,
                fault.line, other, fault.otherLine);
        case FindingKind::WarpDeadlock:
            return formatText(
                "A warp deadlocks: the mask of {} on line {} names {}, which waits on line {} at a block "
                "barrier, another warp primitive or another mask",
                thread, fault.line, other, fault.otherLine);
        case FindingKind::LoopLimitExceeded:
            return formatText("A loop does not end: {} was still in it at the iteration limit", thread);
        case FindingKind::Trap:
            return fault.detail.empty() ? formatText("The kernel trapped in {}", thread)
                                        : formatText("The kernel stopped in {}: {}", thread, fault.detail);
        default: return "Tracing reached its time limit, so the trace shows only part of the launch";
    }
}

}  // namespace

std::string formatElementRange(const std::string& buffer, int64_t first, int64_t last) {
    if (first == last) return formatText("{}[{}]", buffer, first);
    return formatText("{0}[{1}] to {0}[{2}]", buffer, first, last);
}

Finding describeFault(const KernelInvocation& invocation, const Fault& fault) {
    Finding finding{.kind = fault.kind,
                    .buffer = fault.buffer,
                    .count = fault.count,
                    .line = fault.line,
                    .message = formatFault(invocation, fault)};
    if (fault.kind == FindingKind::Incomplete) {
        finding.severity = Severity::Warning;
        return finding;
    }
    finding.thread = fault.thread;
    if (!fault.buffer.empty()) {
        finding.space = fault.space;
        finding.first = fault.first;
        finding.bufferElements = fault.bufferElements;
    }
    return finding;
}

}  // namespace launchscope
