#pragma once

#include "data/program_run.h"
#include "engine/kernel_provider.h"

namespace launchscope {

/// Returns a provider that runs the launch `selected` of a program again, alone and on the same data, with
/// the grid and the block of its request. `selected` must have its invocation.
std::unique_ptr<KernelProvider> makeProgramLaunchProvider(const LaunchResult& selected);

/// The last program run. It serves the requests that only select another of its launches.
class ProgramCache {
public:
    /// Returns null if the program has to run for `request`.
    std::shared_ptr<const ProgramRun> findRun(const Request& request) const;
    void storeRun(const Request& request, std::shared_ptr<const ProgramRun> run);

private:
    Request request_;
    std::shared_ptr<const ProgramRun> run_;
};

}  // namespace launchscope
