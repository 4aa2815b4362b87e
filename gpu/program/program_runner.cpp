#include "program/program_runner.h"

#include "program/access_tracker.h"
#include "program/api_table.h"
#include "program/exit_checks.h"
#include "support/format.h"
#include "support/stopwatch.h"

namespace launchscope::program {

namespace {

constexpr size_t kMaxCallCount = 1'000'000;

const ApiTable& getApiTable() {
    static const ApiTable kTable = [] {
        ApiTable table;
        for (const auto add : {addMemoryApi, addCopyApi, addStreamApi, addDeviceApi, addErrorApi,
                               addKernelApi, addHostEventApi})
            add(table);
        return table;
    }();
    return kTable;
}

void beginCall(Session& session, const runtime::Call& call) {
    session.function = call.name;
    // CUDA's headers add these suffixes for the per-thread default stream, and for a function's second
    // version.
    session.usesPerThreadStream = session.function.ends_with("_ptds") || session.function.ends_with("_ptsz");
    if (session.usesPerThreadStream) session.function.resize(session.function.rfind('_'));
    if (session.function.ends_with("_v2")) session.function.resize(session.function.rfind('_'));
    const CallSite site = session.source.locateCall(call.returnAddresses);
    session.location = site.location;
    session.returnAddress = site.returnAddress;
    session.thread = &session.threads[call.thread];
    session.order.beginCall(static_cast<double>(call.hostNs) / 1000);
    session.callBeginUs = session.order.getHost().timeUs;
}

void reportFailure(Session& session, const ApiFailure& failure, const ProgramCall* call) {
    session.thread->lastError = failure.code;
    session.thread->lastErrorFinding.reset();
    if (failure.message.empty()) return;  // The kernel that caused a sticky error has its own finding.
    const bool isLaunch = call != nullptr && call->kind == CallKind::Launch;
    const bool isDiscarded = isLaunch || session.source.isResultDiscarded(session.location, session.function);
    // A program may probe for a device or a size, and handle the error.
    const bool mayBeProbe = failure.kind == FindingKind::ApiError && !isDiscarded;
    Finding finding =
        makeHostFinding(failure.kind, mayBeProbe ? Severity::Warning : Severity::Error, session.location,
                        formatText("{} {} fails with {}.", failure.message,
                                   isLaunch ? "The launch" : "The call", getErrorName(failure.code)),
                        failure.fix, failure.buffer);
    if (isLaunch) finding.launchIndex = call->launch;
    const std::optional<size_t> id = session.thread->lastErrorFinding =
        session.findings.addFinding(std::move(finding));
    if (id && isDiscarded) session.ignoredErrorFindings.insert(*id);
}

/// Returns the call's result.
uint64_t serveCall(Session& session, const runtime::Call& call) {
    const ApiEntry* entry = getApiTable().findEntry(session.function);
    if (entry == nullptr) throw InputError(formatText("launchscope does not support {}.", session.function));
    if (session.run.calls.size() >= kMaxCallCount)
        throw InputError(
            formatText("The program makes more than {} CUDA calls.", formatGroupedInteger(kMaxCallCount)));
    if (entry->usesContext && !session.contextCreation) session.contextCreation = session.location;
    const size_t callIndex = session.run.calls.size();
    const auto findAddedCall = [&] {
        return callIndex < session.run.calls.size() ? &session.run.calls[callIndex] : nullptr;
    };
    uint64_t result = 0;
    try {
        if (entry->usesContext && session.stickyError != cudaSuccess) throw ApiFailure{session.stickyError};
        result = entry->handle(session, call);
    } catch (const ApiFailure& failure) {
        result = failure.code;
        if (findAddedCall() == nullptr && failure.kind == FindingKind::InvalidCopy)
            session.addCall(session.function.contains("Memset") ? CallKind::Memset : CallKind::Copy);
        if (ProgramCall* added = findAddedCall()) added->error = getErrorName(failure.code);
        reportFailure(session, failure, findAddedCall());
    }
    if (ProgramCall* added = findAddedCall()) added->host.end = session.order.getHost().timeUs;
    updatePageProtection(session);
    return result;
}

std::shared_ptr<ProgramRun> takeSnapshot(Session& session) {
    auto run = std::make_shared<ProgramRun>(session.run);
    for (const MemoryRecord& record : session.memory.getRecords())
        run->allocations.push_back(record.allocation);
    run->findings = session.findings.listFindings();
    run->uncheckedParts.assign(session.uncheckedParts.begin(), session.uncheckedParts.end());
    if (session.findings.isTruncated())
        run->uncheckedParts.push_back(
            formatText("Only {} findings of each kind are listed.", FindingLog::kMaxFindingsPerKind));
    // A limit of launchscope's says nothing about the program.
    if (session.findings.hasErrorOtherThan(FindingKind::Incomplete)) run->verdict = Verdict::Wrong;
    if (run->verdict == Verdict::Correct && !run->exitStatus) run->verdict = Verdict::Unchecked;
    return run;
}

/// Returns whether the program ended by itself.
bool serveProgram(Session& session) try {
    const Stopwatch stopwatch;
    double nextSnapshotMs = 0;
    while (true) {
        const runtime::Call call = session.host.receiveCall();
        beginCall(session, call);
        const size_t launchCount = session.run.launches.size();
        const uint64_t result = serveCall(session, call);
        session.host.finishCall(result, static_cast<uint64_t>(session.order.getTotalCallUs() * 1000));
        if (session.run.launches.size() == launchCount || stopwatch.ms() < nextSnapshotMs) continue;
        session.settings.publish(takeSnapshot(session));
        nextSnapshotMs = 2 * stopwatch.ms() + 500;
    }
} catch (const ProgramEnded&) {
    return true;
} catch (const ProgramStopped&) {
    return false;
} catch (const InputError& error) {
    session.addFinding(FindingKind::Incomplete, Severity::Error,
                       formatText("{} The program was stopped here.", error.what()),
                       "Use --mode kernel to check one kernel without the host code.");
    return false;
}

}  // namespace

std::shared_ptr<const ProgramRun> runProgram(const Request& request, const RunSettings& settings,
                                             const TaskControl& control) {
    const builder::BuiltProgram program = builder::buildProgram(request, control);
    control.progress("Running the program", 0);
    Session session(request, program, settings, control);
    const bool hasEnded = serveProgram(session);
    builder::ProgramOutcome outcome = session.host.getProcess().finish(!hasEnded, control.stop);
    if (!outcome.exceededLimit.empty()) {
        session.findings.addFinding(makeHostFinding(FindingKind::Incomplete, Severity::Error, {},
                                                    std::move(outcome.exceededLimit), ""));
    } else if (hasEnded) {
        session.run.exitStatus = outcome.exitStatus;
        checkExit(session, outcome.exitStatus);
    }
    if (!session.run.exitStatus)
        session.uncheckedParts.insert("The program was stopped, so its remaining code did not run.");
    for (const size_t id : session.ignoredErrorFindings)
        session.findings.getFinding(id).message += " The program ignores that error.";
    if (session.hasReadTimer) {
        session.run.notices.push_back(
            formatText("The program's timers show times that are modelled for the {}. A kernel's time counts "
                       "only its memory traffic, so it is a lower bound.",
                       session.profile.device.name));
    }
    session.run.standardOutput = std::move(outcome.standardOutput);
    session.run.standardError = std::move(outcome.standardError);
    session.run.outputFiles = std::move(outcome.outputFiles);
    session.run.finished = true;
    return takeSnapshot(session);
}

}  // namespace launchscope::program
