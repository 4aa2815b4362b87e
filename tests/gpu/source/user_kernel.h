#pragma once

#include <gmock/gmock.h>

#include "data/launch_parse.h"
#include "engine/engine.h"

namespace launchscope {

/// Returns a request for the interpreter, without timing. An empty `n`, `block` or `grid` is inferred.
inline Request makeFileRequest(std::string text, std::string_view n = "", std::string_view block = "",
                               std::string_view grid = "") {
    Request request{
        .file = KernelFile{.text = std::move(text)}, .backend = BackendChoice::Cpu, .timing = false};
    if (!n.empty()) request.n = parseDim3(n);
    if (!block.empty()) request.block = parseDim3(block);
    if (!grid.empty()) request.grid = parseGrid(grid);
    return request;
}

inline std::string joinMessages(const LaunchResult& result) {
    std::string text;
    for (const Finding& finding : result.findings) text += finding.message + "\n";
    return text;
}

inline std::string replaceFirst(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

constexpr const char* kCopyKernel = R"(__global__ void copy(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
})";

}  // namespace launchscope
