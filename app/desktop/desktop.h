#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "options/program_choices.h"

// The command line's interface to the window. It includes no Qt headers.

namespace launchscope {

/// Returns the request that the window runs if there is no file and no saved launch.
Request getDefaultRequest();

/// Opens the window, on `file` unless it is empty, and returns the exit status when the window closes.
int runWindow(int argc, char** argv, const Request& initialRequest, const std::filesystem::path& file,
              const std::string& via, const SourceChoices& sources);

}  // namespace launchscope
