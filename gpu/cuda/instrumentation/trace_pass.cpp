#include "cuda/instrumentation/trace_pass.h"

#include <thread>

#include "cuda/instrumentation/trace_readout.h"
#include "data/run_limits.h"
#include "execution/binding.h"
#include "execution/sampler.h"
#include "support/error.h"

namespace launchscope::cuda {
namespace {

/// A smaller launch without loops finishes too quickly to need polling.
constexpr uint64_t kMinPolledThreadCount = uint64_t{1} << 29;

constexpr OwnerKey kAllPrints = ~OwnerKey{0};

/// A block of 1,024 threads must fit in a multiprocessor's 65,536 registers, including the instrumentation. A
/// short kernel is usually memory-bound, so it gets a limit that fits two such blocks.
unsigned chooseRegisterLimit(const ptx::Kernel& kernel, const InstrumentedKernel& instrumented) {
    constexpr size_t kMaxShortKernelInstructions = 64;
    return !instrumented.hasLoops && kernel.instructions.size() <= kMaxShortKernelInstructions ? 32 : 64;
}

uint64_t computeIdleBitmapBytes(const Launch& launch) {
    return (launch.threads() / kWarpSize + 2) * sizeof(U32);
}

uint64_t computePrintRecordBytes(const KernelInvocation& invocation) {
    return invocation.kernel->callsPrintf ? kPrintCapacity * sizeof(PrintRecord) : 0;
}

/// Threads print in any order and the record buffer is bounded, so a run records only the calls with keys up
/// to `limit`. Returns the limit for another run if this one recorded too many or too few.
std::optional<OwnerKey> findNextPrintLimit(OwnerKey limit, const Status& status,
                                           const std::vector<PrintRecord>& earliestRecords) {
    if (status.stop != 0) return std::nullopt;
    if (status.printRecords > kPrintCapacity) return earliestRecords.back().key;
    if (limit != kAllPrints &&
        earliestRecords.size() < std::min<uint64_t>(status.printCalls, kMaxPrintfCalls))
        return kAllPrints;
    return std::nullopt;
}

void addLayers(ExecutionResult& execution, const ShadowPlan& plan, std::vector<AccessRunList> runs) {
    for (size_t i = 0; i < runs.size(); ++i) {
        const ShadowPlan::Layer& layer = plan.layers[i];
        BufferTrace& accesses = execution.buffers[layer.buffer].accesses;
        if (!layer.kind) {
            accesses.outside = std::move(runs[i]);
        } else if (!runs[i].empty()) {
            accesses.layers.push_back({*layer.kind, layer.shift, std::move(runs[i])});
        }
    }
}

}  // namespace

TracePass::LoadedKernel::LoadedKernel(const KernelInvocation& invocation)
    : instrumented(instrumentKernel(invocation)),
      module(instrumented.ptx, chooseRegisterLimit(*invocation.kernel, instrumented)),
      function(module.getFunction(invocation.kernel->entry)) {}

TracePass::TracePass(const Device& device)
    : deadlineNs_(device.drivesDisplay ? 1'000'000'000 : 20'000'000'000),
      cancelStream_(makeStream(CU_STREAM_NON_BLOCKING)) {
    cancelFlag_.reserve(1);
    *cancelFlag_.data() = std::byte{1};
}

uint64_t TracePass::computeRequiredBytes(const KernelInvocation& invocation) {
    return ShadowMemory::computeRequiredBytes(ShadowPlan(invocation).tileCount) +
           computeIdleBitmapBytes(invocation.launch) + computePrintRecordBytes(invocation);
}

void TracePass::release() {
    shadow_.release();
    idle_.resize(0);
    prints_.resize(0);
}

void TracePass::uploadVariables(const KernelInvocation& invocation, Control& settings) {
    constexpr uint64_t kAlignment = 256;
    const Regions regions(invocation);
    const auto getVariableAddress = [&](uint32_t variable, bool /*generic*/) {
        return getSlotAddress(regions.getVariableRegion(variable));
    };
    const auto getPaddedBytes = [&](uint32_t slot) {
        return divideRoundingUp(regions.getBytes(slot), kAlignment) * kAlignment;
    };
    uint64_t bytes = 0;
    for (uint32_t slot = invocation.buffers.size(); regions.isSlot(slot); ++slot)
        bytes += getPaddedBytes(slot);
    variables_.reserve(bytes);
    variables_.zero(0, bytes);
    CUdeviceptr address = variables_.getAddress();
    for (uint32_t slot = invocation.buffers.size(); regions.isSlot(slot); address += getPaddedBytes(slot++)) {
        const std::vector<std::byte> initial =
            makeInitialBytes(*regions.getVariable(slot), getVariableAddress);
        if (!initial.empty()) LAUNCHSCOPE_CU(cuMemcpyHtoD, address, initial.data(), initial.size());
        settings.regions[slot].translation = address - getSlotAddress(slot);
    }
}

Control TracePass::prepareRun(const KernelInvocation& invocation, const LoadedKernel& loaded,
                              const ShadowPlan& plan, const DeviceBuffers& buffers) {
    status_.reserve(sizeof(Status) + loaded.instrumented.faults.size() * sizeof(FaultRecord));
    status_.zero();
    idle_.reserve(computeIdleBitmapBytes(invocation.launch));
    idle_.zero(0, computeIdleBitmapBytes(invocation.launch));
    prints_.reserve(computePrintRecordBytes(invocation));
    buffers.restore();
    Control settings{
        .shadow = shadow_.beginRun(plan.tileCount),
        .status = status_.getAddress(),
        .faults = status_.getAddress() + sizeof(Status),
        .idle = idle_.getAddress(),
        .prints = prints_.getAddress(),
        .printsPerThread = kMaxPrintfCalls,
        .pollAtEntry =
            loaded.instrumented.hasLoops || invocation.launch.threads() > kMinPolledThreadCount ? 1U : 0U,
        .loopBudget = invocation.loopBudget,
        .deadlineNs = deadlineNs_};
    std::ranges::copy(plan.regions, settings.regions);
    for (size_t i = 0; i < invocation.buffers.size(); ++i)
        settings.regions[i].translation = buffers.getAddress(i) - getSlotAddress(i);
    uploadVariables(invocation, settings);
    return settings;
}

void TracePass::waitOrCancel(const std::stop_token& stop) {
    const Stopwatch stopwatch;
    while (!endEvent_.isComplete() && !stop.stop_requested()) {
        if (stopwatch.ms() > 5) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (!stop.stop_requested()) return;
    startEvent_
        .wait();  // Until then, the memset of the status may still be queued, and would clear the flag.
    // A copy engine can deliver the flag while the kernel fills every multiprocessor.
    LAUNCHSCOPE_CU(cuMemcpyHtoDAsync, status_.getAddress() + offsetof(Status, stop), cancelFlag_.data(), 1,
                   cancelStream_.get());
    LAUNCHSCOPE_CU(cuCtxSynchronize);
    throw Cancelled();
}

Status TracePass::launchSegments(const KernelInvocation& invocation, const LoadedKernel& loaded,
                                 const Control& settings, const TaskControl& control) {
    LAUNCHSCOPE_CU(cuMemcpyHtoDAsync, loaded.module.getVariableAddress("lsControl"), &settings,
                   sizeof settings, nullptr);
    startEvent_.record();
    for (uint32_t i = 0; i < invocation.launch.segments && !control.stop.stop_requested(); ++i) {
        control.progress("Tracing", static_cast<double>(i) / invocation.launch.segments);
        const Segment segment = invocation.launch.segment(i);
        std::vector<std::byte> parameters = packKernelParameters(invocation, segment, getSlotAddress);
        appendParameter(parameters, static_cast<U32>(segment.threads.begin));
        launchKernel(loaded.function, segment.grid, segment.block, parameters, nullptr,
                     invocation.launch.sharedBytes);
    }
    endEvent_.record();
    waitOrCancel(control.stop);
    return download<Status>(status_.getAddress(), 1)[0];
}

ExecutionResult TracePass::run(const KernelInvocation& invocation, DeviceBuffers& buffers,
                               const TaskControl& control, const std::optional<TypedArray>& expected) {
    const LoadedKernel& loaded = kernels_.findOrCreate(invocation, invocation);
    allowDynamicSharedMemory(loaded.function, invocation.launch.sharedBytes);
    const ShadowPlan plan(invocation);
    Status status{};
    std::vector<PrintRecord> prints;
    std::optional<OwnerKey> printLimit = makeOwnerKey(kMaxPrintfCalls, 0);
    // Each run narrows the limit thirteenfold. The bound is for a kernel that prints differently every time.
    for (int runs = 0; printLimit && runs < 12; ++runs) {
        Control settings = prepareRun(invocation, loaded, plan, buffers);
        settings.lastPrintKey = *printLimit;
        status = launchSegments(invocation, loaded, settings, control);
        prints = readPrintRecords(status, prints_.getAddress());
        printLimit = findNextPrintLimit(*printLimit, status, prints);
    }

    const auto& sources = loaded.instrumented.faults;
    ExecutionResult execution{
        .faults = readFaults(invocation, sources,
                             download<FaultRecord>(status_.getAddress() + sizeof(Status), sources.size())),
        .idle = readIdleThreads(status, idle_.getAddress()),
        .printed = {formatPrintRecords(invocation, prints), status.printCalls},
        .complete = status.stop == 0};
    if (status.missedDeadline != 0) execution.faults.push_back({.kind = FindingKind::Incomplete});
    for (size_t i = 0; i < invocation.buffers.size(); ++i) {
        TypedArray values = invocation.buffers[i].initial;
        const bool comparable = expected && expected->type == values.type;
        if (mayWriteBuffer(invocation, i))
            values.array = buffers.download(i, comparable ? expected->array : nullptr, control.stop);
        execution.buffers.push_back({.accesses = {.elements = values.size()}, .values = values});
    }
    addLayers(execution, plan, shadow_.collectRuns(plan.ranges));
    return execution;
}

}  // namespace launchscope::cuda
