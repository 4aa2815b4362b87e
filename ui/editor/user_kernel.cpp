#include "editor/user_kernel.h"

#include <algorithm>

#include "data/launch_format.h"
#include "support/format.h"

namespace launchscope::ui {
namespace {

bool isCoveringGrid(const Launch& launch) {
    const Dim3 cells = launch.n.rank() == 2 ? launch.n : Dim3{launch.segmentSize};
    return launch.grid == Dim3{divideRoundingUp(cells.x, std::max<uint64_t>(1, launch.block.x)),
                               divideRoundingUp(cells.y, std::max<uint64_t>(1, launch.block.y))};
}

/// Sets the arguments that would be guessed incorrectly. The others continue to depend on N.
void setExplicitArguments(KernelFile& file, const LaunchResult& builtIn) {
    for (const ArgumentInfo& constant : builtIn.kernel.arguments)
        file.arguments[constant.name].value = constant.value;
    if (builtIn.launch.work != 0) file.arguments["work"].value = std::to_string(builtIn.launch.work);
    if (!builtIn.trace) return;
    for (const TracedBuffer& buffer : builtIn.trace->buffers) {
        if (buffer.shape != builtIn.launch.n) file.arguments[buffer.name].value = formatSize(buffer.shape);
    }
}

}  // namespace

Request convertToUserKernel(const LaunchResult& builtIn) {
    const Launch& launch = builtIn.launch;
    Request request = builtIn.request;
    request.file = {.name = builtIn.kernel.name + ".cu", .text = builtIn.kernel.source};
    setExplicitArguments(*request.file, builtIn);
    request.n = launch.n;
    request.block = launch.block;
    if (!request.grid || !request.grid->blocks)
        request.grid = isCoveringGrid(launch) ? GridChoice{} : GridChoice{launch.grid};
    request.memory = launch.memory;
    request.order = launch.order;
    request.streams = launch.segments > 1 ? std::optional<uint64_t>(launch.streams) : std::nullopt;
    request.segment = launch.segments > 1 ? std::optional(launch.segmentSize) : std::nullopt;
    request.work.reset();
    return request;
}

}  // namespace launchscope::ui
