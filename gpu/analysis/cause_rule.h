#pragma once

#include <optional>
#include <string>

#include "data/launch_result.h"

namespace launchscope {

struct Cause {
    std::string clause;  ///< Follows the symptom and a colon. Empty if the cause is unknown.
    std::string fix;
    std::optional<Request> fixedRequest;
};

/// Returns nothing if the run does not show this cause.
using CauseRule = std::optional<Cause> (*)(const LaunchResult&, const Finding&);

inline bool readsBuiltIn(const LaunchResult& result, const std::string& builtIn) {
    return result.kernel.builtins.contains(builtIn);
}

inline bool readsY(const LaunchResult& result) {
    return readsBuiltIn(result, "threadIdx.y") || readsBuiltIn(result, "blockIdx.y");
}

inline Request replaceGrid(Request request, std::optional<Dim3> grid) {
    request.grid = GridChoice{grid};
    return request;
}

/// Returns null unless `finding` is about a global buffer.
const TracedBuffer* findBuffer(const LaunchResult& result, const Finding& finding);

// Causes in the kernel's code.
std::optional<Cause> diagnoseMissingStore(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseMissingThreadIndex(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseMissingBlockOffset(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseBoundsCheck(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseMissingDynamicShared(const LaunchResult& result, const Finding& finding);

// Causes in the launch configuration.
std::optional<Cause> diagnose1dLaunchOf2dKernel(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseSwappedAxes(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseUndersizedGrid(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseUndersizedGrid2d(const LaunchResult& result, const Finding& finding);
std::optional<Cause> diagnoseGridSizedInBytes(const LaunchResult& result, const Finding& finding);

}  // namespace launchscope
