#include "engine/runner.h"

#include "engine/recorded_times.h"

namespace launchscope {

RunLaunch Runner::makeBlockingRun() const {
    return [launch = run](const Request& request, const TaskControl& control) {
        return launch(request, control, [](const LaunchResult&) {});
    };
}

Runner makeLocalRunner() {
    const auto engine = std::make_shared<Engine>();
    Runner runner{[engine](const TaskControl&) { return engine->getMachine(); },
                  std::bind_front(&Engine::run, engine)};
    runner.sweep = [engine, run = runner.makeBlockingRun()](const SweepPlan& plan, const TaskControl& control,
                                                            const Runner::PublishSweep& publish) {
        const bool usesRecording = plan.request.recordedTimes && engine->getMachine().gpus.empty();
        const Sweep* recorded = usesRecording ? findRecordedSweep(plan) : nullptr;
        if (recorded == nullptr) return runSweep(plan, run, control, publish);
        publish(*recorded);
        return *recorded;
    };
    return runner;
}

}  // namespace launchscope
