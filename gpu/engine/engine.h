#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "data/device.h"
#include "data/launch_result.h"
#include "data/request.h"
#include "data/workload_info.h"
#include "support/task_control.h"

namespace launchscope {

std::vector<WorkloadInfo> listWorkloads();

/// Turns requests into results. It keeps the GPU's context, modules and buffers between runs, so one thread
/// must make all calls.
class Engine {
public:
    using Publish = std::function<void(const LaunchResult&)>;

    Engine();
    ~Engine();

    /// The first call loads the driver, which can take several hundred milliseconds.
    const Machine& getMachine();

    /// Publishes a snapshot as each part becomes ready, the trace first, and returns the finished one. A
    /// faulty kernel or launch is a finding in the result. Throws InputError and Cancelled.
    LaunchResult run(
        const Request& request, const TaskControl& control = {},
        const Publish& publish = [](const LaunchResult&) {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace launchscope
