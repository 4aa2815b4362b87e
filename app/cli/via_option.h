#pragma once

#include "cli/commands.h"
#include "engine/runner.h"

namespace launchscope {

Option makeViaOption(std::string& command);

/// Returns a runner for the command `via`, once connected. Forwards the command's log lines to `errors`.
Runner connectRunner(const std::string& via, std::ostream& errors);

}  // namespace launchscope
