#include "engine/engine.h"

#include "engine/launch_pipeline.h"
#include "engine/program_pipeline.h"
#include "support/error.h"
#include "support/host.h"

namespace launchscope {

struct Engine::State {
    DeviceManager gpus;
    Caches caches;
    ProgramCache programs;
};

std::vector<WorkloadInfo> listWorkloads() {
    std::vector<WorkloadInfo> infos;
    for (const Workload& workload : getWorkloadCatalogue()) infos.push_back(workload.info);
    return infos;
}

Engine::Engine() : state_(std::make_unique<State>()) {}
Engine::~Engine() = default;

const Machine& Engine::getMachine() {
    return state_->gpus.getMachine();
}

LaunchResult Engine::run(const Request& request, const TaskControl& control, const Publish& publish) {
    try {
        getCpuThreadCount();  // The first call limits the worker threads.
        if (request.program)
            return runProgramPipeline(state_->gpus, state_->programs, request, control, publish);
        return runLaunchPipeline(state_->gpus, makeKernelProvider(state_->caches, request, control.stop),
                                 control, publish);
    } catch (const std::bad_alloc&) {
        state_->caches = {};
        state_->programs = {};
        state_->gpus.close();
        throw InputError("There is not enough host memory for this launch and its trace. Use a smaller N.");
    }
}

}  // namespace launchscope
