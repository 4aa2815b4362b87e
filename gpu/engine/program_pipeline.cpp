#include "engine/program_pipeline.h"

#include "cuda/cuda_backend.h"
#include "engine/checks.h"
#include "engine/launch_pipeline.h"
#include "engine/processor.h"
#include "execution/binding.h"
#include "execution/kernel_limits.h"
#include "program/program_runner.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// After a failure of the GPU, the interpreter runs the remaining launches.
program::GpuAccess makeGpuAccess(DeviceManager& gpus, const Device& device, const TaskControl& control,
                                 std::string& failure) {
    const auto execute = [&](const KernelInvocation& invocation,
                             CheckCoverage& coverage) -> std::optional<ExecutionResult> {
        if (!failure.empty()) return std::nullopt;
        PreflightResult checks = checkBeforeGpu(invocation, false, control);
        if (checks.execution && mayHangGpu(*checks.execution)) return std::nullopt;
        try {
            cuda::CudaBackend& gpu = gpus.open(device);
            gpu.requireMemory(invocation);
            ExecutionResult execution = gpu.execute(invocation, control, {});
            if (!execution.complete) return std::nullopt;
            coverage = checks.coverage;
            return checks.execution ? mergeChecks(std::move(*checks.execution), std::move(execution))
                                    : std::move(execution);
        } catch (const cuda::CudaError& error) {
            failure = formatText("The {} could not run a launch: {}. The interpreter ran it instead.",
                                 device.name, error.what());
            gpus.recoverFromError(device, error, failure);
            return std::nullopt;
        }
    };
    return {device, execute};
}

std::shared_ptr<const ProgramRun> runWholeProgram(DeviceManager& gpus, const Request& request,
                                                  const TaskControl& control,
                                                  const Engine::Publish& publish) {
    program::RunSettings settings{.cpu = describeProcessor(),
                                  .publish = [&](const std::shared_ptr<const ProgramRun>& run) {
                                      publish(selectLaunch(run, request));
                                  }};
    std::string gpuFailure;
    if (const Device* device = gpus.selectDevice(request))
        settings.gpu = makeGpuAccess(gpus, *device, control, gpuFailure);
    std::shared_ptr<const ProgramRun> run = program::runProgram(request, settings, control);
    if (gpuFailure.empty()) return run;
    auto annotated = std::make_shared<ProgramRun>(*run);
    annotated->notices.push_back(gpuFailure);
    return annotated;
}

/// Adds the kernel's resources and, on a GPU, the times of the launch alone.
void addLaunchDetails(DeviceManager& gpus, LaunchResult& result, const TaskControl& control) {
    std::unique_ptr<KernelProvider> provider = makeProgramLaunchProvider(result);
    if (gpus.selectDevice(result.request) == nullptr || needsInterpreter(*result.invocation)) {
        if (const auto resources = provider->queryResources(getArchitecture(result), control.stop))
            result.kernel.resources[getArchitecture(result)] = *resources;
        return;
    }
    const LaunchResult alone =
        runLaunchPipeline(gpus, std::move(provider), control, [](const LaunchResult&) {});
    result.gpu = alone.gpu;
    result.kernel.resources = alone.kernel.resources;
    result.timings = alone.timings;
    result.streams = alone.streams;
    result.blocks = alone.blocks;
    result.gpuTimingStatus = alone.gpuTimingStatus;
}

}  // namespace

LaunchResult runProgramPipeline(DeviceManager& gpus, ProgramCache& cache, const Request& request,
                                const TaskControl& control, const Engine::Publish& publish) {
    if (!request.file) throw InputError("A program needs a source file.");
    std::shared_ptr<const ProgramRun> run = cache.findRun(request);
    if (!run) {
        cache = {};
        run = runWholeProgram(gpus, request, control, publish);
    }
    cache.storeRun(request, run);
    if (const auto index = request.program->selectedLaunch; index && *index >= run->launches.size())
        throw InputError(formatText("There is no launch {}: the program has {}, counted from 0.", *index,
                                    formatCount(run->launches.size(), "launch")));
    LaunchResult result = selectLaunch(run, request);
    if (result.invocation && (request.grid || request.block))
        return runLaunchPipeline(gpus, makeProgramLaunchProvider(result), control, publish);
    if (result.invocation && request.timing) {
        result.finished = false;
        publish(result);
        addLaunchDetails(gpus, result, control);
        result.finished = true;
    }
    publish(result);
    return result;
}

}  // namespace launchscope
