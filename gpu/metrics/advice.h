#pragma once

#include <string>
#include <vector>

#include "data/launch_result.h"

namespace launchscope {

/// One cost of a source line, in Nsight Compute's terms.
struct LineMetric {
    int line = 0;
    std::string label;  ///< For the source gutter: "4 sectors" per request, a "32-way" bank conflict, or
                        ///< "50%" branch efficiency.
    std::string message;
    bool needsAdvice = false;  ///< The cost is high enough for a performance hint.
};

/// Returns the metrics by line. Within a line, those that need advice come first.
std::vector<LineMetric> listLineMetrics(const LaunchResult& result);

/// Returns a note for each metric that needs advice, or none if the launch has an error.
std::vector<Finding> createPerformanceHints(const LaunchResult& result);

std::vector<Finding> listFindingsAndAdvice(const LaunchResult& result);

/// "load from in"
std::string describeAccess(AccessKind kind, const std::string& memory);

}  // namespace launchscope
