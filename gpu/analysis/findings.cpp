#include "analysis/findings.h"

#include <algorithm>
#include <map>

#include "analysis/element_checks.h"
#include "analysis/fault_messages.h"
#include "data/launch_format.h"
#include "execution/binding.h"
#include "ptx/kernel.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// Returns "out[768] to out[999]" or "500 elements of out, starting at out[1],".
std::string formatElements(const std::string& buffer, const IndexSet& elements) {
    const uint64_t first = elements.ranges().front().begin;
    if (elements.ranges().size() == 1) return formatElementRange(buffer, first, first + elements.count() - 1);
    return formatText("{} of {}, starting at {},", formatCount(elements.count(), "element"), buffer,
                      formatElementRange(buffer, first, first));
}

std::string_view getPastTenseVerb(const IndexSet& elements) {
    return elements.count() == 1 ? "was" : "were";
}

int findFirstWriteLine(const KernelInvocation& invocation, size_t buffer) {
    for (const ptx::AccessSite& site : invocation.kernel->sites) {
        if (site.kind != AccessKind::Read &&
            std::ranges::binary_search(listTargetSlots(invocation, site), buffer))
            return site.line;
    }
    return 0;
}

Finding makeFinding(FindingKind kind, const TracedBuffer& buffer, const IndexSet& elements, int line) {
    return {.kind = kind,
            .buffer = buffer.name,
            .count = elements.count(),
            .first = elements.ranges().front().begin,
            .line = line};
}

Finding describeUnwritten(const TracedBuffer& buffer, int line) {
    Finding finding = makeFinding(FindingKind::Unwritten, buffer, buffer.unwritten, line);
    finding.message = formatText("{} {} never written", formatElements(buffer.name, buffer.unwritten),
                                 getPastTenseVerb(buffer.unwritten));
    return finding;
}

Finding describeRace(const Launch& launch, const TracedBuffer& buffer, int line) {
    Finding finding = makeFinding(FindingKind::Race, buffer, buffer.raced, line);
    const ElementAccesses cell = buffer.accesses.cell(*finding.first);
    const AccessSummary writes = cell.writes();
    const bool hasMultipleWriters = getOwnerThread(writes.lowest) != writes.highest;
    const ThreadBounds bounds = hasMultipleWriters
                                    ? ThreadBounds{getOwnerThread(writes.lowest), writes.highest}
                                    : getThreadBounds(cell);
    finding.space = MemorySpace::Global;
    finding.thread = bounds.lowest;
    finding.message = formatText(
        "{} {} {} in an undefined order, such as {} and {}", formatElements(buffer.name, buffer.raced),
        getPastTenseVerb(buffer.raced),
        hasMultipleWriters ? "written by several threads" : "written and read by different threads",
        describeThread(launch, bounds.lowest), describeThread(launch, bounds.highest));
    return finding;
}

Finding describeWrong(const Launch& launch, const TracedBuffer& buffer, int line) {
    Finding finding = makeFinding(FindingKind::WrongResult, buffer, buffer.wrong, line);
    const uint64_t first = *finding.first;
    const ElementAccesses cell = buffer.accesses.cell(first);
    const std::string element = formatElementRange(buffer.name, first, first);
    if (cell.writes().count != 0) finding.thread = getOwnerThread(cell.writes().lowest);
    // A sum of atomics cannot be attributed to one thread.
    const std::string outcome = cell.stores.count == 0
                                    ? formatText("{} added up to {}", element, buffer.values.text(first))
                                    : formatText("{} wrote {} to {}", describeThread(launch, *finding.thread),
                                                 buffer.values.text(first), element);
    finding.message =
        formatText("{} of {} {} wrong: {}, not {}", formatCount(finding.count, "element"), buffer.name,
                   finding.count == 1 ? "is" : "are", outcome, buffer.expected->text(first));
    return finding;
}

/// Returns one fault for each kind and buffer, with the line and threads of the fault that has the lowest
/// thread.
std::vector<Fault> mergeFaults(std::vector<Fault> faults) {
    std::ranges::sort(faults, {},
                      [](const Fault& fault) { return std::tuple(fault.thread, fault.line, fault.access); });
    std::map<std::tuple<FindingKind, MemorySpace, std::string>, Fault> merged;
    for (Fault& fault : faults) {
        // No 32-bit index reaches this far: the pointer is null or wild.
        constexpr int64_t kMaxPlausibleIndex = int64_t{1} << 33;
        if (fault.first <= -kMaxPlausibleIndex || fault.first >= kMaxPlausibleIndex) fault.buffer.clear();
        const auto [entry, added] = merged.try_emplace({fault.kind, fault.space, fault.buffer}, fault);
        if (added) continue;
        Fault& total = entry->second;
        // Two instructions that race over the same elements must not count them twice.
        const bool countsElements =
            fault.kind == FindingKind::Race || fault.kind == FindingKind::UninitializedRead;
        total.count = countsElements ? std::max(total.count, fault.count) : total.count + fault.count;
        total.first = std::min(total.first, fault.first);
        total.last = std::max(total.last, fault.last);
    }
    faults.clear();
    for (auto& entry : merged) faults.push_back(std::move(entry.second));
    return faults;
}

}  // namespace

std::vector<Finding> createFindings(const KernelInvocation& invocation, const Trace& trace,
                                    const std::vector<Fault>& faults, bool complete) {
    std::vector<Finding> findings;
    for (const Fault& fault : mergeFaults(faults)) {
        // Races in buffers are reported from the trace, which has all their elements.
        const bool inTrace = fault.kind == FindingKind::Race && fault.space == MemorySpace::Global &&
                             std::ranges::count(trace.buffers, fault.buffer, &TracedBuffer::name) != 0;
        if (!inTrace) findings.push_back(describeFault(invocation, fault));
    }
    const std::string& outputName = trace.buffers.empty() ? "" : trace.buffers[trace.output].name;
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        return std::pair(finding.kind, finding.buffer != outputName);
    });

    for (size_t i = 0; i < trace.buffers.size(); ++i) {
        const TracedBuffer& buffer = trace.buffers[i];
        const int line = findFirstWriteLine(invocation, i);
        if (complete && !buffer.unwritten.empty()) findings.push_back(describeUnwritten(buffer, line));
        if (!buffer.raced.empty()) findings.push_back(describeRace(invocation.launch, buffer, line));
        if (!buffer.wrong.empty()) findings.push_back(describeWrong(invocation.launch, buffer, line));
    }
    return findings;
}

}  // namespace launchscope
