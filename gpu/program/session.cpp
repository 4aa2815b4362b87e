#include "program/session.h"

#include "support/text.h"

namespace launchscope::program {

Session::Session(const Request& programRequest, const builder::BuiltProgram& program,
                 const RunSettings& runSettings, const TaskControl& taskControl)
    : request(programRequest),
      settings(runSettings),
      control(taskControl),
      profile(request.profile.empty() ? model::getDefaultProfile() : model::parseProfile(request.profile)),
      device(settings.gpu ? settings.gpu->device : profile.device),
      source(program),
      host(program, *request.program, control.stop),
      memory(host),
      modules(host, source, memory),
      order(profile.costs),
      run{.sources = program.sources, .cpu = settings.cpu},
      limits{{cudaLimitStackSize, 1024},
             {cudaLimitPrintfFifoSize, 8'650'752},
             {cudaLimitMallocHeapSize, 8 << 20}} {}

ProgramCall& Session::addCall(CallKind kind, uint32_t stream, const MemoryRecord* record, uint64_t bytes) {
    return run.calls.emplace_back(
        ProgramCall{.kind = kind,
                    .function = function,
                    .location = location,
                    .stream = stream,
                    .allocation = record != nullptr ? std::optional(record->index) : std::nullopt,
                    .bytes = bytes,
                    .host = {callBeginUs, callBeginUs}});
}

std::optional<size_t> Session::addFinding(FindingKind kind, Severity severity, std::string message,
                                          std::string fix, std::string buffer) {
    return findings.addFinding(
        makeHostFinding(kind, severity, location, std::move(message), std::move(fix), std::move(buffer)));
}

std::string Session::describeCall(uint32_t call) const {
    const ProgramCall& described = run.calls[call];
    return formatText("{}{} on {}", described.kind == CallKind::Launch ? "the launch of " : "",
                      described.function, source.formatLine(described.location));
}

uint32_t Session::resolveStream(uint64_t handle) {
    constexpr uint64_t kLegacyHandle = 1;
    constexpr uint64_t kPerThreadHandle = 2;
    if (handle == kPerThreadHandle || (handle == 0 && usesPerThreadStream)) {
        if (!thread->perThreadStream) thread->perThreadStream = order.createStream(true);
        return *thread->perThreadStream;
    }
    if (handle <= kLegacyHandle) return 0;
    if (!order.hasStream(handle - kStreamHandleOffset))
        throw ApiFailure{cudaErrorInvalidResourceHandle, "The stream was never created, or was destroyed.",
                         "Call cudaStreamCreate first."};
    return handle - kStreamHandleOffset;
}

void Session::synchronize(const Timestamp& timestamp) {
    order.waitOnHost(timestamp);
    std::erase_if(outstandingLaunches, [&](const OutstandingLaunch& launch) {
        if (!order.getHost().includes(launch.operation)) return false;
        if (!launch.printed.empty()) host.printText(launch.printed);
        if (stickyError == cudaSuccess) stickyError = launch.error;
        return true;
    });
    for (MemoryRecord* record : recordsWithOutstandingAccesses) {
        std::erase_if(record->outstanding, [&](const OutstandingAccess& access) {
            return order.getHost().includes(access.operation);
        });
    }
    if (stickyError != cudaSuccess) throw ApiFailure{stickyError};
}

}  // namespace launchscope::program
