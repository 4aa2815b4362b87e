#pragma once

#include <iosfwd>

#include "cli/json_report.h"
#include "data/sweep.h"

namespace launchscope {

void writeSweep(std::ostream& out, const Sweep& sweep);
Json toJson(const Sweep& sweep);

}  // namespace launchscope
