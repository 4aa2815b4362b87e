#include "program/launch.h"

#include "analysis/analyse.h"
#include "execution/binding.h"
#include "execution/kernel_limits.h"
#include "execution/launch_plan.h"
#include "interpreter/block_logs.h"
#include "interpreter/interpreter_backend.h"
#include "metrics/advice.h"
#include "program/access_tracker.h"
#include "program/launch_findings.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

/// The interpreter checks every block of a smaller launch before a GPU may run it, so the GPU would add
/// nothing.
constexpr uint64_t kMinGpuThreadCount = 65'537;
constexpr uint64_t kPrintfRecordBytes = 264;
constexpr uint64_t kMaxProgramPrintfCalls = 1'000'000;
constexpr uint64_t kMaxRetainedBytes = uint64_t{256} << 20;

void requireValidLaunch(Session& session, KernelRecord& kernel, const KernelInvocation& invocation,
                        LaunchResult& result) {
    const LaunchLimits& limits = session.device.limits;
    cudaError_t code = cudaErrorInvalidValue;
    std::optional<Finding> rejection = checkLaunch(result.request, result.launch, limits);
    if (!rejection) rejection = checkSharedMemory(invocation, limits, kernel.sharedMemoryOptIn);
    if (!rejection) rejection = checkLaunchBounds(result.request, invocation);
    if (!rejection && mayExceedRegisters(invocation) && getKernelResources(session, kernel)) {
        result.kernel.resources[getArchitecture(result)] = **kernel.resources;
        rejection = checkRegisters(result);
        code = cudaErrorLaunchOutOfResources;
    }
    if (rejection)
        throw ApiFailure{code, std::move(rejection->message), std::move(rejection->fix),
                         FindingKind::InvalidLaunch};
}

ExecutionResult executeLaunch(Session& session, const KernelInvocation& invocation, LaunchResult& result) {
    // A GPU's trace does not have the order in which a block's threads print.
    const bool mayUseGpu =
        session.settings.gpu && !needsInterpreter(invocation) && !invocation.kernel->callsPrintf;
    if (mayUseGpu && (invocation.launch.threads() >= kMinGpuThreadCount ||
                      session.request.backend == BackendChoice::Gpu)) {
        if (std::optional<ExecutionResult> execution =
                session.settings.gpu->execute(invocation, result.checked)) {
            if (!result.checked.all)
                session.uncheckedParts.insert(
                    "In large launches, only a sample of blocks was checked for races within a block, "
                    "uninitialised reads and barriers.");
            return std::move(*execution);
        }
    }
    result.gpu.reset();
    result.checked = {.all = true};
    const std::string phase = formatText(
        "Launch {} ({})", formatGroupedInteger(session.run.launches.size() - 1), result.kernel.name);
    return InterpreterBackend().execute(
        invocation,
        {session.control.stop,
         [&](std::string_view, double fraction) { session.control.progress(phase, fraction); }},
        {});
}

/// Returns the text as a GPU prints it, and leaves the first kMaxPrintfCalls calls in `printed`.
std::string takePrintedText(PrintfOutput& printed, uint64_t blockThreadCount) {
    std::vector<const PrintfOutput::Call*> calls;
    calls.reserve(printed.calls.size());
    for (const PrintfOutput::Call& call : printed.calls) calls.push_back(&call);
    std::ranges::sort(calls, {}, [&](const PrintfOutput::Call* call) {
        return std::pair(call->thread / blockThreadCount, call->sequence);
    });
    std::string text;
    for (const PrintfOutput::Call* call : calls) text += call->text;
    if (printed.calls.size() > kMaxPrintfCalls) printed.calls.resize(kMaxPrintfCalls);
    return text;
}

IndexSet findAccessedBytes(const TracedBuffer& buffer, AccessKind kind) {
    IndexSet bytes;
    for (const TraceLayer& layer : buffer.accesses.layers) {
        if (layer.kind != kind) continue;
        const uint64_t unitBytes = getElementSize(buffer.values.type) << layer.shift;
        IndexSet layerBytes;
        for (const AccessRun& run : layer.units)
            layerBytes.append({run.first * unitBytes, run.end() * unitBytes});
        bytes = computeUnion(bytes, layerBytes);
    }
    return bytes;
}

/// An element that this launch skips may hold an earlier value, so it stays marked as unwritten only if
/// nothing has written it.
void unmarkInitializedElements(const LaunchResult& result, const BoundLaunch& launch) {
    // Nothing else refers to the trace yet.
    for (size_t i = 0; TracedBuffer& buffer : const_cast<Trace&>(*result.trace).buffers) {
        const MemoryRecord& record = *launch.records[i++];
        const uint64_t elementBytes = getElementSize(buffer.values.type);
        IndexSet initialized;
        for (const IndexRange& range : record.initialized.ranges())
            initialized.append({range.begin / elementBytes, divideRoundingUp(range.end, elementBytes)});
        buffer.unwritten = computeDifference(buffer.unwritten, initialized);
    }
}

/// A lower bound from the launch's memory traffic. It does not count arithmetic.
double estimateDurationUs(const Session& session, const LaunchResult& result, uint64_t accessedBytes) {
    constexpr double kUsPerClock = 1 / 1980.0;
    const model::Costs& costs = session.profile.costs;
    const auto blockCount = static_cast<double>(result.launch.blocks());
    double requestCount = 0;
    for (const AccessCost& cost : result.accesses)
        requestCount +=
            static_cast<double>(cost.space == MemorySpace::Shared ? cost.transactions : cost.requests);
    return costs.kernelSetUp + costs.memoryLatency +
           std::max(
               {static_cast<double>(accessedBytes) / costs.memoryRate, blockCount * costs.blockIssue,
                requestCount * kUsPerClock / std::min<double>(blockCount, session.device.multiprocessors)});
}

KernelUse findKernelUse(const Session& session, const KernelRecord& kernel,
                        const KernelInvocation& invocation, size_t buffer, bool isRead) {
    KernelUse use{static_cast<uint32_t>(session.run.launches.size() - 1),
                  {kernel.definition.value_or(SourceLine{}).file}};
    const auto site = std::ranges::find_if(invocation.kernel->sites, [&](const ptx::AccessSite& candidate) {
        return (candidate.kind == AccessKind::Read) == isRead &&
               mayAccessBuffer(invocation, candidate, buffer);
    });
    if (site != invocation.kernel->sites.end()) use.location.line = site->line;
    return use;
}

/// Stores the launch's results, and orders its accesses in `stream`.
OperationId commitLaunch(Session& session, const KernelRecord& kernel, const BoundLaunch& launch,
                         const LaunchResult& result, uint32_t stream) {
    constexpr std::array kKinds{AccessKind::Read, AccessKind::Write, AccessKind::Atomic};
    std::vector<std::array<IndexSet, kKinds.size()>> accessed(launch.records.size());
    uint64_t accessedBytes = 0;
    std::set<size_t> uninitializedSources;
    for (size_t i = 0; i < accessed.size(); ++i) {
        for (size_t kind = 0; kind < kKinds.size(); ++kind)
            accessedBytes +=
                (accessed[i][kind] = findAccessedBytes(result.trace->buffers[i], kKinds[kind])).count();
        if (!accessed[i][0].empty())
            uninitializedSources.insert(launch.records[i]->uninitializedSources.begin(),
                                        launch.records[i]->uninitializedSources.end());
    }
    const Timestamp predecessors = session.order.getPredecessors(stream);
    const double engineFraction =
        std::min(1.0, static_cast<double>(result.launch.blocks()) / session.device.multiprocessors);
    const StreamOrder::Scheduled scheduled = session.order.schedule(
        stream, CallKind::Launch, estimateDurationUs(session, result, accessedBytes), engineFraction);
    session.run.calls.back().device = scheduled.interval;

    for (size_t i = 0; i < accessed.size(); ++i) {
        MemoryRecord& record = *launch.records[i];
        const auto& [loaded, stored, updated] = accessed[i];
        const IndexSet written = computeUnion(stored, updated);
        record.consumed = computeUnion(record.consumed, loaded);
        if (!loaded.empty()) record.lastReader = findKernelUse(session, kernel, launch.invocation, i, true);
        for (size_t kind = 0; kind < kKinds.size(); ++kind)
            trackAccess(session, record, predecessors,
                        {scheduled.id, static_cast<uint32_t>(session.run.calls.size() - 1), kKinds[kind],
                         accessed[i][kind]});
        if (written.empty()) continue;
        session.memory.replaceContents(
            record, restorePointers(launch, i, result.trace->buffers[i].values.array), written);
        record.consumed = computeUnion(record.consumed, updated);
        record.initialized = computeUnion(record.initialized, written);
        record.produced = computeUnion(record.produced, written);
        record.lastWriter = findKernelUse(session, kernel, launch.invocation, i, false);
        record.uninitializedSources.insert(uninitializedSources.begin(), uninitializedSources.end());
        session.hasDeliveredResult |= !record.contents;
    }
    return scheduled.id;
}

/// Keeps `result`, and drops the results farthest from the selected launch until all fit in
/// kMaxRetainedBytes.
void retainLaunch(Session& session, const BoundLaunch& launch, LaunchResult result, bool hasFirstError) {
    constexpr uint64_t kFixedBytes = 8 << 10;
    uint64_t bytes = kFixedBytes + result.trace->printed.calls.size() * 2 * sizeof(PrintfOutput::Call);
    for (size_t i = 0; const TracedBuffer& buffer : result.trace->buffers) {
        // Contents that an earlier launch has produced or read are shared with it.
        MemoryRecord& record = *launch.records[i];
        const std::shared_ptr<const HostArray>& initial = result.invocation->buffers[i++].initial.array;
        const uint64_t arrayCount =
            (record.retainedContents.lock() != initial ? 1 : 0) + (buffer.output ? 1 : 0);
        bytes += arrayCount * (record.bytes + kPageBytes);
        record.retainedContents = buffer.values.array;
        for (const TraceLayer& layer : buffer.accesses.layers)
            bytes += layer.units.getStorage().runs.size() * sizeof(AccessRun);
    }
    result.request = {};
    result.kernel.source = std::string();
    result.findings = {};
    session.run.launches.back().result = std::make_shared<const LaunchResult>(std::move(result));
    const auto index = static_cast<uint32_t>(session.run.launches.size() - 1);
    const uint64_t selected = session.request.program->selectedLaunch.value_or(0);
    if (hasFirstError || index == selected) return;
    session.totalRetainedBytes += session.retainedLaunchBytes[index] = bytes;
    while (session.totalRetainedBytes > kMaxRetainedBytes) {
        const auto first = session.retainedLaunchBytes.begin();
        const auto last = std::prev(session.retainedLaunchBytes.end());
        const auto dropped = uint64_t{first->first} + last->first < 2 * selected ? first : last;
        session.run.launches[dropped->first].result.reset();
        session.totalRetainedBytes -= dropped->second;
        session.retainedLaunchBytes.erase(dropped);
    }
}

void checkPrintfCapacity(Session& session, uint64_t capacity) {
    uint64_t callCount = 0;
    for (const OutstandingLaunch& launch : session.outstandingLaunches) callCount += launch.printfCallCount;
    if (callCount <= capacity) return;
    session.addFinding(
        FindingKind::PrintfOverflow, Severity::Warning,
        formatText("{} of printf overflow the device's buffer, which holds about {}, so output is lost.",
                   formatCount(callCount, "call"), formatGroupedInteger(capacity)),
        "Copy the results back and print them on the host, or raise cudaLimitPrintfFifoSize.");
}

}  // namespace

const std::optional<KernelResources>& getKernelResources(Session& session, KernelRecord& kernel) {
    if (!kernel.resources)
        kernel.resources = builder::queryResources(session.request, kernel.module->ptx, kernel.entry,
                                                   session.device.architecture(), session.control.stop);
    return *kernel.resources;
}

void launchKernel(Session& session, KernelRecord& kernel, const LaunchConfiguration& configuration,
                  const std::vector<ValueArgument>& arguments) {
    const uint32_t stream = session.resolveStream(configuration.stream);
    const uint32_t kernelFile = kernel.definition.value_or(SourceLine{}).file;
    const auto index = static_cast<uint32_t>(session.run.launches.size());
    session.function = kernel.name;
    session.run.launches.push_back({static_cast<uint32_t>(session.run.calls.size()), configuration.grid,
                                    configuration.block, kernelFile});
    session.addCall(CallKind::Launch, stream).launch = index;

    const Launch geometry{.grid = configuration.grid,
                          .block = configuration.block,
                          .lastGrid = configuration.grid,
                          .lastBlock = configuration.block,
                          .sharedBytes = configuration.sharedBytes};
    LaunchResult result{
        .request = {.file = KernelFile()},
        .launch = geometry,
        .kernel = {.name = kernel.name,
                   .builtins = {kernel.kernel->builtIns.begin(), kernel.kernel->builtIns.end()}}};
    if (session.settings.gpu) result.gpu = session.device;
    // This is all that remains of a launch that is rejected.
    session.run.launches.back().result = std::make_shared<const LaunchResult>(result);
    requireValidLaunch(session, kernel, {.kernel = kernel.kernel, .launch = geometry}, result);

    ++kernel.launchCount;
    BoundLaunch launch = bindLaunch(session, kernel, geometry, arguments);
    KernelInvocation& invocation = launch.invocation;
    invocation.maxPrintfCalls = std::clamp<uint64_t>(
        session.limits[cudaLimitPrintfFifoSize] / kPrintfRecordBytes, 4, kMaxProgramPrintfCalls);
    result.launch = invocation.launch;
    ExecutionResult execution = executeLaunch(session, invocation, result);
    OutstandingLaunch outstanding{.launch = index,
                                  .printed = takePrintedText(execution.printed, configuration.block.volume()),
                                  .printfCallCount = execution.printed.totalCalls,
                                  .error = predictLaunchError(execution.faults)};
    const bool neverEnds = outstanding.error == cudaSuccess && !execution.complete;
    // Only the causes of faults need the source.
    if (!execution.faults.empty() || kernel.launchCount == 1)
        result.kernel.source = session.run.sources[kernelFile].text;
    result = analyseExecution(std::move(result), invocation, std::move(execution), std::nullopt, {},
                              session.control.stop);

    const bool hadError = session.findings.hasError();
    reportLaunchFindings(session, kernel, launch, result);
    unmarkInitializedElements(result, launch);
    outstanding.operation = commitLaunch(session, kernel, launch, result, stream);
    session.hasDeliveredResult |= outstanding.printfCallCount != 0;
    session.outstandingLaunches.push_back(std::move(outstanding));
    if (invocation.kernel->callsPrintf) checkPrintfCapacity(session, invocation.maxPrintfCalls);

    if (kernel.definition) result.advice = createPerformanceHints(result);
    if (kernel.resources && *kernel.resources)
        result.kernel.resources[getArchitecture(result)] = **kernel.resources;
    invocation.maxPrintfCalls = kMaxPrintfCalls;
    result.invocation = std::make_shared<const KernelInvocation>(std::move(invocation));
    result.logs = makeBlockLogProvider(result.invocation);
    result.gpuTimingStatus = {session.request.timing ? NoGpuTimesReason::KernelNotModelled
                                                     : NoGpuTimesReason::TimingDisabled};
    retainLaunch(session, launch, std::move(result), !hadError && session.findings.hasError());
    if (neverEnds) throw ProgramStopped();
}

}  // namespace launchscope::program
