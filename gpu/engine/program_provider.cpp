#include "engine/program_provider.h"

#include "builder/program_builder.h"
#include "execution/kernel_limits.h"
#include "program/launch_findings.h"

namespace launchscope {
namespace {

Request removeSelection(Request request) {
    request.program->selectedLaunch.reset();
    request.grid.reset();
    request.block.reset();
    return request;
}

class ProgramLaunchProvider final : public KernelProvider {
public:
    explicit ProgramLaunchProvider(const LaunchResult& selected) {
        const Request& request = selected.request;
        plan_.invocation = *selected.invocation;
        Launch& launch = plan_.invocation.launch;
        const Dim3 block = request.block.value_or(launch.block);
        if (request.grid && request.grid->blocks) {
            launch.grid = *request.grid->blocks;
        } else if (block.volume() != 0 && (request.grid || request.block)) {
            // An automatic grid covers the output. Without a choice, the grid keeps its number of threads.
            const Dim3 threads = request.grid
                                     ? launch.n
                                     : Dim3{launch.grid.x * launch.block.x, launch.grid.y * launch.block.y,
                                            launch.grid.z * launch.block.z};
            launch.grid = {divideRoundingUp(threads.x, block.x), divideRoundingUp(threads.y, block.y),
                           divideRoundingUp(threads.z, block.z)};
        }
        launch.lastGrid = launch.grid;
        launch.lastBlock = launch.block = block;
        plan_.sharedMemoryOptIn = kUnknownSharedLimit;
        plan_.result = {.request = request,
                        .launch = launch,
                        .kernel = selected.kernel,
                        .notices = selected.notices,
                        .program = selected.program,
                        .launchIndex = selected.launchIndex,
                        .isWhatIf = true};
    }

    LaunchData makeData(const std::stop_token& /*stop*/) override { return {plan_.invocation}; }

    std::vector<Finding> reviewFindings(std::vector<Finding> findings) const override {
        std::erase_if(findings, [](const Finding& finding) {
            return finding.kind == FindingKind::Unwritten && !program::isCausedByGrid(finding);
        });
        for (Finding& finding : findings) {
            // Another launch may write those elements.
            if (finding.kind == FindingKind::Unwritten) finding.severity = Severity::Warning;
            finding.launchIndex = plan_.result.launchIndex;
            finding.file = plan_.result.program->launches[*finding.launchIndex].kernelFile;
        }
        return findings;
    }

    std::optional<KernelResources> queryResources(int architecture, const std::stop_token& stop) override {
        const ptx::Kernel& kernel = *plan_.invocation.kernel;
        return builder::queryResources(plan_.result.request, kernel.text, kernel.entry, architecture, stop);
    }
};

}  // namespace

std::unique_ptr<KernelProvider> makeProgramLaunchProvider(const LaunchResult& selected) {
    return std::make_unique<ProgramLaunchProvider>(selected);
}

std::shared_ptr<const ProgramRun> ProgramCache::findRun(const Request& request) const {
    // The same request again is the user's wish to run the program again.
    if (!run_ || removeSelection(request) != removeSelection(request_) ||
        (request == request_ && request == removeSelection(request)))
        return nullptr;
    const uint64_t index = request.program->selectedLaunch.value_or(findDefaultLaunch(*run_));
    return index >= run_->launches.size() || run_->launches[index].result ? run_ : nullptr;
}

void ProgramCache::storeRun(const Request& request, std::shared_ptr<const ProgramRun> run) {
    request_ = request;
    run_ = std::move(run);
}

}  // namespace launchscope
