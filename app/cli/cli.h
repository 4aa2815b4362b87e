#pragma once

#include <iosfwd>

namespace launchscope {

/// Runs the given subcommand, or opens the window if there is none. Returns the exit status.
int runCommandLine(int argc, char** argv, std::ostream& out, std::ostream& errors);

}  // namespace launchscope
