#include "program/exit_checks.h"

#include <cstring>
#include <ranges>

#include "program/access_tracker.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr int kSignalStatusOffset = 128;

Finding makeLead(const Session& session, FindingKind kind, const MemoryRecord& record, const KernelUse& use,
                 const IndexSet& bytes, std::string message, std::string fix) {
    Finding finding = makeHostFinding(kind, Severity::Warning, session.getLaunchLocation(use.launch),
                                      std::move(message), std::move(fix), record.getName());
    const uint64_t elementBytes = getElementSize(record.allocation.type);
    finding.first = bytes.ranges().front().begin / elementBytes;
    finding.count = divideRoundingUp(bytes.count(), elementBytes);
    finding.launchIndex = use.launch;
    finding.file = use.location.file;
    finding.line = use.location.line;
    return finding;
}

void reportUnreadInput(Session& session, const MemoryRecord& record) {
    const IndexSet unread =
        computeDifference(computeDifference(record.uploaded, record.consumed), record.produced);
    if (unread.empty() || session.run.launches.empty()) return;
    const std::string message =
        formatText("The program uploads {}, which no kernel reads.", record.formatElements(unread));
    if (record.lastReader) {
        session.findings.addFinding(makeLead(session, FindingKind::UnreadInput, record, *record.lastReader,
                                             unread, message,
                                             "Check this index, such as its row length, and the grid."));
    } else {
        session.findings.addFinding(makeHostFinding(
            FindingKind::UnreadInput, Severity::Warning, session.run.calls[*record.lastFillCall].location,
            message, "Check the arguments of the launches.", record.getName()));
    }
}

/// `isSuspect` says that the program failed, or got no result at all.
void reportUnusedResult(Session& session, const MemoryRecord& record, bool isSuspect) {
    const IndexSet unused = computeDifference(record.produced, record.consumed);
    if (unused.empty() || !record.lastWriter || record.lastWriter->location.line == 0) return;
    const uint64_t elementCount = record.allocation.shape.volume();
    const std::string elements = record.formatElements(unused);
    if (record.lastDownloadCall && record.bytes != elementCount &&
        elementCount > getElementSize(record.allocation.type)) {
        const ProgramCall& copy = session.run.calls[*record.lastDownloadCall];
        if (copy.bytes == elementCount && record.produced.count() == record.bytes) {
            session.findings.addFinding(makeHostFinding(
                FindingKind::ShortCopy, Severity::Error, copy.location,
                formatText("{} copies {} of {}, which has {}, so the host never gets {}.", copy.function,
                           formatCount(copy.bytes, "byte"), record.getName(),
                           formatCount(elementCount, "element"), elements),
                "The size of a copy is in bytes: multiply the element count by the size of one element.",
                record.getName()));
            return;
        }
    }
    if (!isSuspect) return;
    const bool isPartlyRead = record.lastReader && record.lastReader->launch > record.lastWriter->launch;
    const KernelUse& use = isPartlyRead ? *record.lastReader : *record.lastWriter;
    const uint64_t elementBytes = getElementSize(record.allocation.type);
    const std::string launch = session.describeCall(session.run.launches[use.launch].call);
    Finding finding = makeLead(
        session, FindingKind::UnusedResult, record, use, unused,
        isPartlyRead
            ? formatText("Nothing reads the results in {}: {} reads only {} of {}.", elements, launch,
                         formatGroupedInteger((record.produced.count() - unused.count()) / elementBytes),
                         formatGroupedInteger(record.produced.count() / elementBytes))
            : formatText("Nothing reads or copies back {}, which {} writes.", elements, launch),
        isPartlyRead ? "Check the grid and the block of that launch."
                     : "Check which buffer the next launch or copy reads.");
    if (!session.hasDeliveredResult) {
        finding.severity = Severity::Error;
        finding.message += " The program copies back only data that no kernel wrote.";
    }
    session.findings.addFinding(std::move(finding));
}

/// In a reduction or a tile, every value that a block leaves in shared memory has been read, except the ones
/// that it lost.
void reportUnreadSharedStore(Session& session, uint32_t launchIndex) {
    const ProgramLaunch& launch = session.run.launches[launchIndex];
    const std::shared_ptr<const BlockLog> log = launch.result->logs(0);
    if (!log || !log->complete) return;
    struct Store {
        int line = 0;
        uint32_t count = 0;
        bool isRead = false;
    };
    std::map<std::pair<uint32_t, uint64_t>, Store> stores;  // By memory and element.
    for (const WarpEvent& event : log->events) {
        if (event.kind != WarpEvent::Kind::Access) continue;
        const WarpAccess& access = log->accesses[event.access];
        for (uint32_t lane = 0; lane < kWarpSize && log->memories[access.memory].space == MemorySpace::Shared;
             ++lane) {
            const IndexRange elements =
                event.has(lane) ? log->getAccessedElements(access, lane) : IndexRange{};
            for (uint64_t element = elements.begin; element < elements.end; ++element) {
                Store& store = stores[{access.memory, element}];
                store = access.kind == AccessKind::Read ? Store{store.line, store.count, true}
                                                        : Store{event.line, store.count + 1};
            }
        }
    }
    // A value that was stored once is often padding. One that was updated is a partial result.
    const auto lost = std::ranges::find_if(
        stores, [](const auto& entry) { return !entry.second.isRead && entry.second.count > 1; });
    if (lost == stores.end()) return;
    const std::string& name = log->memories[lost->first.first].name;
    Finding finding = makeHostFinding(
        FindingKind::UnusedResult, Severity::Warning, session.getLaunchLocation(launchIndex),
        formatText(
            "The last value that block 0 writes to {}[{}] is never read, so it does not reach the output.",
            name, lost->first.second),
        "Check that the loop covers every element. Halving does so only if the size is a power of two.",
        name);
    finding.space = MemorySpace::Shared;
    finding.first = lost->first.second;
    finding.launchIndex = launchIndex;
    finding.file = launch.kernelFile;
    finding.line = lost->second.line;
    session.findings.addFinding(std::move(finding));
}

void reportSharedMemoryLeads(Session& session) {
    std::set<const ptx::Kernel*> kernels;
    for (uint32_t index = 0; index < session.run.launches.size(); ++index) {
        const std::shared_ptr<const LaunchResult>& result = session.run.launches[index].result;
        if (result && result->logs && result->invocation->kernel->hasBarriers &&
            result->invocation->kernel->instructions[0].line != 0 &&
            kernels.insert(result->invocation->kernel.get()).second)
            reportUnreadSharedStore(session, index);
    }
}

void reportOutstandingWork(Session& session) {
    if (session.outstandingLaunches.empty()) return;
    const auto printing =
        std::ranges::find_if(session.outstandingLaunches, &OutstandingLaunch::printfCallCount);
    const bool losesOutput = printing != session.outstandingLaunches.end();
    const uint32_t launch = (losesOutput ? *printing : session.outstandingLaunches.back()).launch;
    Finding finding =
        makeHostFinding(FindingKind::OutstandingWork, losesOutput ? Severity::Warning : Severity::Note,
                        session.getLaunchLocation(launch),
                        formatText("The program exits while {} is outstanding, so {}.",
                                   session.describeCall(session.run.launches[launch].call),
                                   losesOutput ? "the output of its printf may be lost"
                                               : "it would not notice an error of that kernel"),
                        "Call cudaDeviceSynchronize before the program ends.");
    finding.launchIndex = launch;
    session.findings.addFinding(std::move(finding));
}

void reportLeaks(Session& session) {
    std::vector<std::string> names;
    SourceLine firstLocation;
    for (const MemoryRecord& record : session.memory.getRecords()) {
        if (record.freedAt || record.location.line == 0) continue;
        if (names.empty()) firstLocation = record.location;
        names.push_back(record.getName());
    }
    if (names.empty()) return;
    constexpr size_t kMaxListedCount = 5;
    session.findings.addFinding(makeHostFinding(
        FindingKind::Leak, Severity::Note, firstLocation,
        formatText("The program never frees {}: {}{}.", formatCount(names.size(), "allocation"),
                   joinValues(names | std::views::take(kMaxListedCount), ", "),
                   names.size() > kMaxListedCount ? " and others" : ""),
        "Call cudaFree or cudaFreeHost for each."));
}

void reportExitStatus(Session& session, int exitStatus) {
    const char* signalName = exitStatus > kSignalStatusOffset && session.signalLocation
                                 ? sigabbrev_np(exitStatus - kSignalStatusOffset)
                                 : nullptr;
    session.findings.addFinding(makeHostFinding(
        FindingKind::ProgramFailed, Severity::Error, session.signalLocation.value_or(SourceLine{}),
        signalName != nullptr ? formatText("The program was ended by the signal SIG{}.", signalName)
                              : formatText("The program exited with status {}.", exitStatus),
        ""));
}

}  // namespace

void checkExit(Session& session, int exitStatus) {
    std::deque<MemoryRecord>& records = session.memory.getRecords();
    // The host's reads of managed and pinned memory are not traced, so all of it counts as delivered.
    for (MemoryRecord& record : records) {
        if (!record.contents) checkDeliveredBytes(session, record, record.getAllBytes());
    }
    const bool hasFailed = exitStatus != 0 || session.run.verdict == Verdict::Wrong;
    const bool needsLeads =
        hasFailed && !session.signalLocation && !session.findings.hasErrorOtherThan(FindingKind::WrongResult);
    const bool copiesBackNoResult = !session.hasDeliveredResult && !session.findings.hasError() &&
                                    std::ranges::any_of(records, [](const MemoryRecord& record) {
                                        return record.lastDownloadCall.has_value();
                                    });
    if (needsLeads) session.findings.promoteToErrors(FindingKind::Unwritten);
    for (const MemoryRecord& record : records) {
        if (!record.contents) continue;
        if (needsLeads) reportUnreadInput(session, record);
        reportUnusedResult(session, record, needsLeads || copiesBackNoResult);
    }
    if (needsLeads) reportSharedMemoryLeads(session);
    if (exitStatus != 0) reportExitStatus(session, exitStatus);
    if (session.signalLocation) return;
    reportOutstandingWork(session);
    if (exitStatus == 0) reportLeaks(session);
}

}  // namespace launchscope::program
