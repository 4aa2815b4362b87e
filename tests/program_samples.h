#pragma once

#include "data/program_run.h"
#include "ui/samples.h"

// A synthetic program, so that the front ends are tested without a compiler.

namespace launchscope::samples {

/// Allocates on line 2, uploads on line 3, launches `launchCount` times on line 4 and frees on line 5. Launch
/// i has 4 + i % 2 blocks, and the last one has an error.
inline ProgramRun makeLoopProgram(uint32_t launchCount) {
    ProgramRun run{.allocations = {{"d_a", ElementType::Int32, {1000}}},
                   .sources = {{"lab.cu", "int main() {\nallocate;\nupload;\nlaunch;\nfree;\n}\n"}},
                   .uncheckedParts = {"The host's own memory was not checked."},
                   .exitStatus = 3,
                   .standardOutput = "sum <b>42</b>\n\xff\x1b[2J",
                   .outputFiles = {std::make_shared<ProgramFile>(ProgramFile{"out/result.txt", "42"})},
                   .finished = true};
    const auto addCall = [&](ProgramCall call) {
        const double begin = 10.0 * double(run.calls.size());
        call.host = {begin, begin + 4};
        if (call.launch || call.kind == CallKind::Upload) call.device = Interval{begin + 2, begin + 9};
        run.calls.push_back(std::move(call));
    };
    addCall({CallKind::Malloc, "cudaMalloc", {0, 2}, 0, 0, 4000});
    addCall({CallKind::Upload, "cudaMemcpy", {0, 3}, 0, 0, 4000});
    for (uint32_t index = 0; index < launchCount; ++index) {
        LaunchResult result = makeAddResult(1000, 256, 4 + index % 2);
        result.request = {};
        run.launches.push_back({uint32_t(run.calls.size()), result.launch.grid, result.launch.block, 0,
                                std::make_shared<LaunchResult>(result)});
        addCall({.function = "add", .location = {0, 4}, .launch = index});
    }
    addCall({CallKind::Free, "cudaFree", {0, 5}, 0, 0});
    if (launchCount != 0)
        run.findings.push_back({.kind = FindingKind::Race,
                                .thread = 7,
                                .line = 1,
                                .message = "Two threads race.",
                                .launchIndex = launchCount - 1,
                                .hostLine = 4});
    return run;
}

inline LaunchResult makeProgramResult(const ProgramRun& run, const ProgramOptions& options = {}) {
    return selectLaunch(std::make_shared<ProgramRun>(run),
                        {.file = KernelFile{"lab.cu", run.sources.front().text}, .program = options});
}

}  // namespace launchscope::samples
