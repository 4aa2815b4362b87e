#pragma once

#include <iosfwd>

#include "data/launch_result.h"
#include "options/options.h"

namespace launchscope {

void writeReport(std::ostream& out, const LaunchResult& result, const OutputOptions& options);
void writeMachine(std::ostream& out, const Machine& machine);

}  // namespace launchscope
