#include "program/access_tracker.h"

#include <sys/mman.h>

#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr size_t kMaxOutstandingAccessCount = 1024;
constexpr size_t kMaxProtectedRangeCount = 64;

std::string_view getAccessVerb(AccessKind kind) {
    return kind == AccessKind::Read ? "reads" : "writes";
}

void reportStreamRace(Session& session, const MemoryRecord& record, const OutstandingAccess& earlier,
                      const OutstandingAccess& later, const IndexSet& bytes) {
    // Two writes often store the same values, as when a benchmark repeats one launch on several streams.
    const bool areBothWrites = earlier.kind == AccessKind::Write && later.kind == AccessKind::Write;
    Finding finding = makeHostFinding(
        FindingKind::StreamRace, areBothWrites ? Severity::Warning : Severity::Error, session.location,
        formatText("On stream {}, {} {} {}, while {} may still be {} there on stream {}.",
                   later.operation.stream, session.describeCall(later.call), getAccessVerb(later.kind),
                   record.formatElements(bytes), session.describeCall(earlier.call),
                   earlier.kind == AccessKind::Read ? "reading" : "writing", earlier.operation.stream),
        "Issue both to the same stream, or order them with cudaStreamWaitEvent.", record.getName());
    finding.launchIndex = session.run.calls[later.call].launch;
    session.findings.addFinding(std::move(finding));
}

/// A system call fails on a protected page instead of raising a signal. Programs read files into parts of
/// pinned buffers, so a pinned page is protected only if all of its bytes are in use.
IndexSet findPagesToProtect(const MemoryRecord& record, const IndexSet& bytes) {
    const bool includesPartialPages = record.allocation.kind == MemoryKind::Managed;
    IndexSet pages;
    for (const IndexRange& range : bytes.ranges()) {
        if (pages.ranges().size() == kMaxProtectedRangeCount) break;
        pages.append(
            {includesPartialPages ? range.begin / kPageBytes : divideRoundingUp(range.begin, kPageBytes),
             includesPartialPages || range.end == record.bytes ? divideRoundingUp(range.end, kPageBytes)
                                                               : range.end / kPageBytes});
    }
    return pages;
}

void updateRecordProtection(HostConnection& host, MemoryRecord& record) {
    IndexSet readBytes;
    IndexSet writtenBytes;
    if (record.outstanding.empty()) record.isWatchSuspended = false;
    for (const OutstandingAccess& access : record.outstanding) {
        IndexSet& bytes = access.kind == AccessKind::Read ? readBytes : writtenBytes;
        if (!record.isWatchSuspended) bytes = computeUnion(bytes, access.bytes);
    }
    IndexSet readOnlyPages = findPagesToProtect(record, readBytes);
    IndexSet inaccessiblePages = findPagesToProtect(record, writtenBytes);
    if (readOnlyPages == record.readOnlyPages && inaccessiblePages == record.inaccessiblePages) return;
    const auto protect = [&](const IndexSet& pages, int protection) {
        for (const IndexRange& range : pages.ranges())
            host.protectPages(record.address + range.begin * kPageBytes, range.size() * kPageBytes,
                              protection);
    };
    protect(computeUnion(record.readOnlyPages, record.inaccessiblePages), PROT_READ | PROT_WRITE);
    protect(readOnlyPages, PROT_READ);
    protect(inaccessiblePages, PROT_NONE);
    record.readOnlyPages = std::move(readOnlyPages);
    record.inaccessiblePages = std::move(inaccessiblePages);
}

}  // namespace

void trackAccess(Session& session, MemoryRecord& record, const Timestamp& predecessors,
                 OutstandingAccess access) {
    if (access.bytes.empty()) return;
    for (const OutstandingAccess& earlier : record.outstanding) {
        const bool commute = earlier.kind == access.kind && access.kind != AccessKind::Write;
        if (commute || earlier.call == access.call || predecessors.includes(earlier.operation)) continue;
        if (const IndexSet bytes = computeIntersection(earlier.bytes, access.bytes); !bytes.empty()) {
            reportStreamRace(session, record, earlier, access, bytes);
            break;
        }
    }
    // Whatever would race with an equal, earlier access of this stream also races with this one.
    std::erase_if(record.outstanding, [&](const OutstandingAccess& earlier) {
        return earlier.operation.stream == access.operation.stream && earlier.kind == access.kind &&
               earlier.bytes == access.bytes;
    });
    if (record.outstanding.size() == kMaxOutstandingAccessCount) {
        record.outstanding.erase(record.outstanding.begin());
        if (session.order.getStreamCount() > 1)
            session.uncheckedParts.insert(formatText(
                "Races between streams were checked only among the last {} accesses to each allocation.",
                formatGroupedInteger(kMaxOutstandingAccessCount)));
    }
    record.outstanding.push_back(std::move(access));
    session.recordsWithOutstandingAccesses.insert(&record);
}

void updatePageProtection(Session& session) {
    std::erase_if(session.recordsWithOutstandingAccesses, [&](MemoryRecord* record) {
        if (!record->contents && !record->isRegistered && !record->freedAt)
            updateRecordProtection(session.host, *record);
        return record->outstanding.empty();
    });
}

void handleProtectionFault(Session& session, MemoryRecord& record, uint64_t offset, bool isWrite) {
    record.isWatchSuspended = true;
    for (const OutstandingAccess& access : record.outstanding) {
        if (!access.bytes.contains(offset) || (!isWrite && access.kind == AccessKind::Read)) continue;
        session.addFinding(
            FindingKind::InFlightAccess, Severity::Error,
            formatText("The host {} {}, while {} may still be {} it.", isWrite ? "writes" : "reads",
                       record.formatElements(IndexSet({{offset, offset + 1}})),
                       session.describeCall(access.call),
                       access.kind == AccessKind::Read ? "reading" : "writing"),
            "Call cudaDeviceSynchronize or cudaStreamSynchronize first.", record.getName());
        return;
    }
}

void checkDeliveredBytes(Session& session, MemoryRecord& record, const IndexSet& bytes) {
    session.hasDeliveredResult |= !computeIntersection(bytes, record.produced).empty();
    for (const size_t id : std::exchange(record.uninitializedSources, {}))
        session.findings.getFinding(id).severity = Severity::Error;

    if (record.undersizedGrid) {
        const uint64_t firstMissedByte =
            *record.undersizedGrid->first * getElementSize(record.allocation.type);
        const IndexRange missed{firstMissedByte, firstMissedByte + 1};
        if (!record.produced.intersects(missed) && bytes.intersects(missed)) {
            session.findings.addFinding(*std::exchange(record.undersizedGrid, {}));
            return;
        }
    }
    const IndexSet unwritten = computeDifference(bytes, record.initialized);
    if (unwritten.empty()) return;
    // A reduction often copies back more than it wrote, and a struct has padding. So a partly written copy is
    // a note, unless the program fails.
    const bool isWhollyUnwritten = record.initialized.empty();
    if (isWhollyUnwritten && session.findings.hasError()) return;  // That is a consequence of the error.
    Finding finding = makeHostFinding(
        FindingKind::Unwritten, isWhollyUnwritten ? Severity::Warning : Severity::Note, session.location,
        formatText("{} on {} copies back {}, which nothing has written.", session.function,
                   session.source.formatLine(session.location), record.formatElements(unwritten)),
        "If the host uses those elements, check the kernel's indices, its bounds check and the grid.",
        record.getName());
    const uint64_t elementBytes = getElementSize(record.allocation.type);
    finding.first = unwritten.ranges().front().begin / elementBytes;
    finding.count = divideRoundingUp(unwritten.count(), elementBytes);
    if (record.lastWriter && record.lastWriter->location.line != 0) {
        finding.launchIndex = record.lastWriter->launch;
        finding.file = record.lastWriter->location.file;
        finding.line = record.lastWriter->location.line;
    }
    session.findings.addFinding(std::move(finding));
}

}  // namespace launchscope::program
