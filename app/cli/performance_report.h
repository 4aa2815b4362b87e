#pragma once

#include <iosfwd>

#include "cli/json_report.h"
#include "metrics/performance.h"
#include "options/view_settings.h"

// The performance section of a run's report: throughput, occupancy, timelines and baseline.

namespace launchscope {

void writePerformance(std::ostream& out, const LaunchResult& result, const ViewSettings& viewSettings);
void addPerformance(Json& json, const LaunchResult& result, const ViewSettings& viewSettings);

Json toJson(const Throughput& throughput, uint64_t bytes);

}  // namespace launchscope
