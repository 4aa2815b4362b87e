#pragma once

#include "engine/engine.h"
#include "engine/sweeper.h"

namespace launchscope {

/// An engine, in this process or another. One thread must make all calls.
struct Runner {
    using PublishSweep = std::function<void(const Sweep&)>;

    std::function<Machine(const TaskControl&)> getMachine;
    /// Behaves like Engine::run().
    std::function<LaunchResult(const Request&, const TaskControl&, const Engine::Publish&)> run;
    /// Behaves like runSweep().
    std::function<Sweep(const SweepPlan&, const TaskControl&, const PublishSweep&)> sweep;

    /// Returns a function that calls `run` and ignores its snapshots.
    RunLaunch makeBlockingRun() const;
};

/// Returns a runner that owns an in-process Engine.
Runner makeLocalRunner();

/// Traces `request` at sizes that are not square and not multiples of the block size, with the file's own
/// grid for each. Returns the first run with an error, or else that of `request` if it has one, or else the
/// first with a warning, or else the last. Its notices list the sizes. Calls `onTrial` with each run.
LaunchResult runBoundarySizes(
    const Request& request, const RunLaunch& run, const TaskControl& control = {},
    const Engine::Publish& onTrial = [](const LaunchResult&) {});

}  // namespace launchscope
