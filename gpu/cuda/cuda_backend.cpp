#include "cuda/cuda_backend.h"

#include "cuda/driver/stdout_suppressor.h"
#include "cuda/timing/timeline_pass.h"
#include "data/run_limits.h"
#include "execution/timing_notes.h"
#include "ptx/printer.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope::cuda {

CudaBackend::CudaBackend(const Device& device)
    : device_(device), context_(device.index), trace_(device), timing_(device) {}

void CudaBackend::requireMemory(const KernelInvocation& invocation) {
    context_.makeCurrent();
    const uint64_t bufferBytes = DeviceBuffers::computeRequiredBytes(invocation);
    const uint64_t traceBytes = TracePass::computeRequiredBytes(invocation);
    if (bufferBytes <= buffers_.getAllocatedBytes() && traceBytes <= trace_.getAllocatedBytes()) return;
    size_t free = 0;
    size_t total = 0;
    LAUNCHSCOPE_CU(cuMemGetInfo, &free, &total);
    const uint64_t available = free + buffers_.getAllocatedBytes() + trace_.getAllocatedBytes();
    if (bufferBytes + traceBytes > available) {
        throw InputError(
            formatText("This launch needs {} of GPU memory ({} for its buffers and {} for the trace), and "
                       "the {} has {} free. Use a smaller N.",
                       formatBytes(bufferBytes + traceBytes), formatBytes(bufferBytes),
                       formatBytes(traceBytes), device_.name, formatBytes(available)));
    }
    if (bufferBytes + traceBytes > free) {
        buffers_.release();
        trace_.release();
    }
}

ExecutionResult CudaBackend::execute(const KernelInvocation& invocation, const TaskControl& control,
                                     const std::optional<TypedArray>& likelyOutput) {
    context_.makeCurrent();
    buffers_.load(invocation, control.stop);
    return trace_.run(invocation, buffers_, control, likelyOutput);
}

const UninstrumentedKernel& CudaBackend::getKernelForTiming(const KernelInvocation& invocation,
                                                            bool includesPrintf) {
    const ptx::Kernel& kernel = *invocation.kernel;
    if (includesPrintf || !kernel.callsPrintf)
        return originalKernels_.findOrCreate(invocation, kernel, kernel.text);
    return kernelsWithoutPrintf_.findOrCreate(
        invocation, kernel,
        ptx::print(kernel, {.replace = [&](size_t i) { return makePrintfStub(kernel, i); }}));
}

GpuTimes CudaBackend::recordTimelines(const Pipeline& pipeline, int registerCount,
                                      const TaskControl& control) {
    control.progress("Recording the timelines", 0);
    GpuTimes times{.device = device_,
                   .streams = std::make_shared<StreamTimeline>(recordTimeline(pipeline, control.stop))};
    if (pipeline.getInvocation().launch.blocks() > kMaxTimelineBlocks) return times;
    BlockTimeline blocks = blocks_.run(pipeline, timing_, registerCount);
    blocks.multiprocessors = std::max<uint32_t>(blocks.multiprocessors, device_.multiprocessors);
    times.blocks = std::make_shared<BlockTimeline>(std::move(blocks));
    return times;
}

GpuMeasurement CudaBackend::measureLaunch(const KernelInvocation& invocation,
                                          const MeasurementOptions& options, const TaskControl& control,
                                          const std::function<void(const GpuMeasurement&)>& onTimelines) {
    const uint64_t printfCallCount = options.printfCallCount;
    const bool includesPrintf = isTimedWithPrintf(printfCallCount);
    const UninstrumentedKernel& kernel = getKernelForTiming(invocation, printfCallCount <= kMaxPrintfCalls);
    allowDynamicSharedMemory(kernel.getFunction(), invocation.launch.sharedBytes);
    GpuMeasurement measurement{{device_}, kernel.getResources()};

    while (streams_.size() < invocation.launch.streams) streams_.push_back(makeStream());
    host_.load(invocation);
    const Pipeline pipeline(invocation, kernel, buffers_, host_, streams_);

    std::optional<StdoutSuppressor> suppressor;
    if (includesPrintf) suppressor.emplace();
    try {
        if (options.recordsTimelines) {
            measurement.times = recordTimelines(pipeline, measurement.resources.registers, control);
            onTimelines(measurement);
        }
        Timings& timings = measurement.times.timings;
        timings.note = formatPrintfWarning(printfCallCount);
        const StoppingRule rule;
        control.progress("Timing the GPU", 0);
        timings.gpuKernel = timing_.timeKernels(pipeline, includesPrintf, control.stop, rule);
        control.progress("Timing the GPU", 0.25);
        timings.gpuUpload = timing_.timeCopies(pipeline, OperationKind::Upload, control.stop, rule);
        timings.gpuDownload = timing_.timeCopies(pipeline, OperationKind::Download, control.stop, rule);
        control.progress("Timing the GPU", 0.6);
        host_.restore(invocation);
        timings.gpuTotal = TimingPass::timeEndToEnd(pipeline, control.stop, rule);
    } catch (...) {
        getDriver().cuCtxSynchronize();  // Queued copies still use the invocation's host memory.
        throw;
    }
    return measurement;
}

}  // namespace launchscope::cuda
