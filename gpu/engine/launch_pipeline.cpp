#include "engine/launch_pipeline.h"

#include <utility>

#include "analysis/analyse.h"
#include "cuda/cuda_backend.h"
#include "engine/checks.h"
#include "engine/device_manager.h"
#include "engine/kernel_provider.h"
#include "engine/processor.h"
#include "engine/recorded_times.h"
#include "execution/binding.h"
#include "execution/kernel_limits.h"
#include "execution/launch_plan.h"
#include "interpreter/block_logs.h"
#include "interpreter/interpreter_backend.h"
#include "metrics/advice.h"
#include "ptx/kernel.h"
#include "support/error.h"
#include "support/format.h"
#include "support/host.h"
#include "timing_model/model.h"
#include "workloads/cpu_timing.h"

namespace launchscope {
namespace {

/// Each output has three more copies: the reference's, the trace pass's and the timing passes'.
uint64_t estimateHostBytes(const KernelInvocation& invocation, bool timedOnGpu) {
    const bool pinned = timedOnGpu && invocation.launch.memory != HostMemory::Pageable;
    uint64_t bytes = 0;
    for (const KernelBuffer& buffer : invocation.buffers)
        bytes += buffer.bytes() * (buffer.output ? 4 : pinned ? 2 : 1);
    for (const ptx::Variable& variable : invocation.kernel->variables) bytes += variable.bytes;
    return bytes;
}

/// Takes one request from its plan to its last time. Each stage returns a value, and only this class
/// assembles the LaunchResult from them.
class LaunchPipeline {
public:
    LaunchPipeline(DeviceManager& gpus, std::unique_ptr<KernelProvider> provider, const TaskControl& control,
                   const Engine::Publish& publish)
        : gpus_(gpus),
          control_(control),
          publish_(publish),
          provider_(std::move(provider)),
          plan_(provider_->getPlan()),
          result_(plan_.result) {
        result_.cpu = describeProcessor();
        const Device* device = gpus_.selectDevice(result_.request);
        if (device != nullptr && !needsInterpreter(plan_.invocation)) result_.gpu = *device;
    }

    LaunchResult run() && {
        if (std::optional<Finding> rejection = findLaunchRejection()) {
            result_.verdict = Verdict::LaunchRejected;
            result_.findings = {std::move(*rejection)};
            result_.gpuTimingStatus = {NoGpuTimesReason::LaunchRejected};
        } else {
            traceLaunch();
            if (result_.request.timing) timeLaunch();
        }
        if (!gpus_.pendingContextLossMessage.empty()) {
            throwIfStopped(control_.stop);
            result_.notices.push_back(std::exchange(gpus_.pendingContextLossMessage, {}));
        }
        result_.finished = true;
        publish_(result_);
        return std::move(result_);
    }

private:
    std::optional<Finding> findLaunchRejection() {
        const LaunchLimits limits = result_.gpu ? result_.gpu->limits : LaunchLimits{};
        if (auto rejection = checkLaunch(result_.request, result_.launch, limits)) return rejection;
        if (auto rejection = checkSharedMemory(plan_.invocation, limits, plan_.sharedMemoryOptIn))
            return rejection;
        if (auto rejection = checkLaunchBounds(result_.request, plan_.invocation)) return rejection;
        if (!mayExceedRegisters(plan_.invocation)) return std::nullopt;
        addKernelResources();
        return checkRegisters(result_);
    }

    /// Does nothing if the resources are known, as they are after timing on a GPU.
    void addKernelResources() try {
        const int architecture = getArchitecture(result_);
        if (hasResourceQueryFailed_ || result_.kernel.resources.contains(architecture)) return;
        if (const auto resources = provider_->queryResources(architecture, control_.stop))
            result_.kernel.resources[architecture] = *resources;
    } catch (const InputError& error) {
        hasResourceQueryFailed_ = true;
        result_.notices.push_back(std::string("The kernel's registers are not known. ") + error.what());
    }

    /// Calls `work` with the GPU, if there is one. If the GPU fails, adds a notice and continues without it.
    template <class Work>
    void runOnGpu(const Work& work) {
        if (!result_.gpu || hasGpuFailed_) return;
        try {
            work(gpus_.open(*result_.gpu));
        } catch (const cuda::CudaError& error) {
            handleGpuFailure(error);
        }
    }

    void handleGpuFailure(const cuda::CudaError& error) {
        hasGpuFailed_ = true;
        const bool isTraced = result_.trace != nullptr;
        const bool isTooLarge = gpus_.isOpen() && error.getCode() == CUDA_ERROR_OUT_OF_MEMORY;
        std::string message = formatText("The {} could not {} this: {}.", result_.gpu->name,
                                         isTraced ? "time" : "run", error.what());
        if (gpus_.recoverFromError(*result_.gpu, error, message)) return;
        if (isTooLarge) message += " Use a smaller N.";
        if (isTooLarge && !isTraced) throw InputError(message);
        result_.notices.push_back(isTraced ? message : message + " The interpreter ran it instead.");
    }

    void traceLaunch() {
        requireHostMemory(estimateHostBytes(plan_.invocation, result_.gpu && result_.request.timing),
                          "This launch", "Use a smaller N.");
        runOnGpu([&](cuda::CudaBackend& gpu) { gpu.requireMemory(plan_.invocation); });
        control_.progress("Generating the inputs", 0);
        const LaunchData data = provider_->makeData(control_.stop);
        std::optional<ExecutionResult> execution = result_.gpu ? executeWithGpu(data) : std::nullopt;
        if (!execution) {
            result_.gpu.reset();
            result_.checked = {.all = true};
            execution = InterpreterBackend().execute(data.invocation, control_, data.expected);
        }
        result_ = analyseExecution(std::move(result_), data.invocation, std::move(*execution), data.expected,
                                   plan_.policy, control_.stop);
        result_.findings = provider_->reviewFindings(std::move(result_.findings));
        result_.advice = createPerformanceHints(result_);
        result_.invocation = std::make_shared<KernelInvocation>(data.invocation);
        result_.logs = makeBlockLogProvider(result_.invocation);
        if (!result_.request.timing) result_.gpuTimingStatus = {NoGpuTimesReason::TimingDisabled};
    }

    /// Runs the interpreter's checks, and then the GPU if that is safe. Returns nothing if the interpreter
    /// has to run the whole launch instead.
    std::optional<ExecutionResult> executeWithGpu(const LaunchData& data) {
        auto [checks, coverage] = checkBeforeGpu(data.invocation, !result_.request.file, control_);
        result_.checked = coverage;
        if (checks && mayHangGpu(*checks)) {
            result_.notices.emplace_back(
                "The kernel could hang or stop a GPU, so only the interpreter ran it.");
            result_.gpu.reset();
            return !checks->complete || coverage.all ? std::move(checks) : std::nullopt;
        }
        std::optional<ExecutionResult> execution;
        runOnGpu([&](Backend& gpu) { execution = gpu.execute(data.invocation, control_, data.expected); });
        if (execution && checks) return mergeChecks(std::move(*checks), std::move(*execution));
        return execution;
    }

    void timeLaunch() {
        if (!canRunUninstrumented(result_)) {
            result_.gpuTimingStatus = {NoGpuTimesReason::UnsafeKernel};
        } else if (!result_.gpu) {
            addTimesWithoutGpu();
        }
        publish_(result_);
        if (result_.gpu && !result_.gpuTimingStatus.isUnavailable()) {
            runOnGpu([&](cuda::CudaBackend& gpu) { measureOnGpu(gpu); });
            if (hasGpuFailed_) discardGpuTimes(NoGpuTimesReason::GpuFailed);
            publish_(result_);
        }
        addKernelResources();
        if (!result_.request.cpuTimes || plan_.reference == nullptr) return;
        control_.progress("Timing the CPU", 0);
        const CpuTimes times = timeOnCpu(*plan_.reference, *result_.invocation, control_.stop);
        result_.timings.cpuSerial = times.serial;
        result_.timings.cpuParallel = times.parallel;
    }

    void addTimesWithoutGpu() {
        if (const auto recorded = result_.request.recordedTimes ? findRecordedTimes(result_) : std::nullopt) {
            result_.recordedGpu = recorded->device;
            return setGpuTimes(*recorded);
        }
        const auto modelled = plan_.isModelled ? model::modelGpuTimes(*result_.invocation, result_)
                                               : std::unexpected(NoGpuTimesReason::KernelNotModelled);
        if (modelled) {
            result_.modelledGpu = modelled->device;
            return setGpuTimes(*modelled);
        }
        result_.gpuTimingStatus = {modelled.error(), hasGpuFailed_
                                                         ? "The GPU failed."
                                                         : gpus_.getUnavailableReason(result_.request)};
    }

    void measureOnGpu(cuda::CudaBackend& gpu) {
        const auto applyMeasurement = [&](const cuda::GpuMeasurement& measurement) {
            result_.kernel.resources[gpu.getDevice().architecture()] = measurement.resources;
            setGpuTimes(measurement.times);
        };
        const cuda::MeasurementOptions options{result_.trace->printed.totalCalls, result_.request.timelines};
        applyMeasurement(gpu.measureLaunch(*result_.invocation, options, control_,
                                           [&](const cuda::GpuMeasurement& partial) {
                                               applyMeasurement(partial);
                                               publish_(result_);
                                           }));
        const size_t output = result_.trace->output;
        if (result_.verdict == Verdict::Correct &&
            !matchesTracedOutput(result_.trace->buffers[output], gpu.getMeasuredOutput(output)))
            discardGpuTimes(NoGpuTimesReason::OutputMismatch);
    }

    void setGpuTimes(const GpuTimes& times) {
        result_.timings = times.timings;
        result_.streams = times.streams;
        result_.blocks = times.blocks;
    }

    void discardGpuTimes(NoGpuTimesReason reason) {
        setGpuTimes({});
        result_.gpuTimingStatus = {reason};
    }

    DeviceManager& gpus_;
    const TaskControl& control_;
    const Engine::Publish& publish_;
    std::unique_ptr<KernelProvider> provider_;
    const LaunchPlan& plan_;
    LaunchResult result_;
    bool hasGpuFailed_ = false;
    bool hasResourceQueryFailed_ = false;
};

}  // namespace

LaunchResult runLaunchPipeline(DeviceManager& gpus, std::unique_ptr<KernelProvider> provider,
                               const TaskControl& control, const Engine::Publish& publish) {
    return LaunchPipeline(gpus, std::move(provider), control, publish).run();
}

}  // namespace launchscope
