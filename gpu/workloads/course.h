#pragma once

#include <vector>

#include "workloads/workload.h"

namespace launchscope {

/// Returns the workloads in course order: for each topic, its correct variants and then its faulty one.
std::vector<Workload> makeCourseWorkloads();

}  // namespace launchscope
