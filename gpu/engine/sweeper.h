#pragma once

#include <functional>

#include "data/sweep.h"
#include "support/task_control.h"

namespace launchscope {

/// Traces a launch and then times it, as Engine::run does.
using RunLaunch = std::function<LaunchResult(const Request&, const TaskControl&)>;

/// Runs the plan's base launch and then each point, and publishes the sweep after each. A launch that is
/// rejected, wrong or over a limit becomes a point with `problem` set. Throws Cancelled, and InputError if
/// the base launch or every point is invalid input.
Sweep runSweep(
    const SweepPlan& plan, const RunLaunch& run, const TaskControl& control = {},
    const std::function<void(const Sweep&)>& publish = [](const Sweep&) {});

}  // namespace launchscope
