// Events in host code that the runtime library reports.

#include <csignal>
#include <cstring>

#include "program/access_tracker.h"
#include "program/api_table.h"
#include "support/text.h"

namespace launchscope::program {

namespace {

void handleClockRead(Session& session) {
    const std::optional<Session::ClockRead> previous =
        std::exchange(session.lastClockRead, Session::ClockRead{session.location, session.run.launches.size(),
                                                                session.contextCreation.has_value()});
    if (!previous) return;
    const bool hasTimedLaunch = session.run.launches.size() > previous->launchCount;
    session.hasReadTimer |= hasTimedLaunch;
    if (!session.outstandingLaunches.empty() &&
        session.outstandingLaunches.back().launch >= previous->launchCount) {
        const uint32_t launch = session.outstandingLaunches.back().launch;
        Finding finding = makeHostFinding(
            FindingKind::Timer, Severity::Warning, session.location,
            formatText("The clock is read while {} is outstanding, so the time does not include that kernel.",
                       session.describeCall(session.run.launches[launch].call)),
            "Call cudaDeviceSynchronize before the timer stops, or use CUDA events.");
        finding.launchIndex = launch;
        session.findings.addFinding(std::move(finding));
    }
    if (hasTimedLaunch && !previous->hasContext) {
        session.findings.addFinding(
            makeHostFinding(FindingKind::Timer, Severity::Note, previous->location,
                            formatText("This timer includes the first CUDA call, on {}. On a GPU, that call "
                                       "creates the context, which takes 100 ms or more.",
                                       session.source.formatLine(*session.contextCreation)),
                            "Call cudaFree(0) before the timer starts."));
    }
}

/// Returns whether the program resumes.
bool handleSignal(Session& session, int number, Address address, uint64_t isWrite) {
    MemoryRecord* record = number == SIGSEGV ? session.memory.findRecord(address) : nullptr;
    const std::string_view verb = isWrite != 0 ? "writes" : "reads";
    if (record == nullptr || record->isRegistered) {
        session.signalLocation = session.location;
        return false;
    }
    const std::string& name = record->getName();
    const uint64_t offset = address - record->address;
    if (record->contents) {
        session.addFinding(FindingKind::DevicePointer, Severity::Error,
                           formatText("The host {} {}, which is device memory.", verb, name),
                           "Copy it with cudaMemcpy, or allocate it with cudaMallocManaged.", name);
    } else if (record->freedAt) {
        session.addFinding(FindingKind::UseAfterFree, Severity::Error,
                           formatText("The host {} {}, which was freed on {}.", verb, name,
                                      session.source.formatLine(*record->freedAt)),
                           "Free it after its last use.", name);
    } else if (record->readOnlyPages.contains(offset / kPageBytes) ||
               record->inaccessiblePages.contains(offset / kPageBytes)) {
        handleProtectionFault(session, *record, offset, isWrite != 0);
        return true;
    } else if (offset < record->bytes) {
        return true;  // Another thread has lifted the protection since the fault.
    } else {
        session.addFinding(FindingKind::HostOverrun, Severity::Error,
                           formatText("The host {} outside {}.", verb, name), "Check the index.", name);
    }
    session.signalLocation = session.location;
    return false;
}

void handleHostError(Session& session, Address descriptionAddress, Address address) {
    const std::string description = session.host.readText(descriptionAddress);
    if (description == "bad-free" || description == "double-free") {
        const MemoryRecord* record = session.memory.findRecord(address);
        if (record == nullptr) {
            session.addFinding(FindingKind::InvalidFree, Severity::Error,
                               "The host frees memory that is already free, or that it did not allocate.",
                               "Free each allocation once.");
        } else {
            session.addFinding(
                FindingKind::InvalidFree, Severity::Error,
                formatText("free or delete gets {}, which CUDA allocated.", record->getName()),
                record->allocation.kind == MemoryKind::Pinned ? "Use cudaFreeHost." : "Use cudaFree.",
                record->getName());
        }
    } else if (description.contains("flow") || description.contains("use-after")) {
        session.addFinding(
            description.contains("use-after") ? FindingKind::UseAfterFree : FindingKind::HostOverrun,
            Severity::Error,
            formatText("A C library function accesses invalid host memory ({}).", description),
            "Check the pointer and the size.");
    }
}

void handleSolution(Session& session, int isCorrect, Address messageAddress) {
    if (isCorrect != 0) {
        if (session.run.verdict == Verdict::Unchecked) session.run.verdict = Verdict::Correct;
        return;
    }
    session.run.verdict = Verdict::Wrong;
    session.addFinding(FindingKind::WrongResult, Severity::Error, session.host.readText(messageAddress), "");
}

}  // namespace

void addHostEventApi(ApiTable& table) {
    table.addWithoutContext("launchscopeReadClock", handleClockRead);
    table.addWithoutContext("launchscopeReportSignal", handleSignal);
    table.addWithoutContext("launchscopeReportHostError", handleHostError);
    table.addWithoutContext("launchscopeReportSolution", handleSolution);
}

}  // namespace launchscope::program
