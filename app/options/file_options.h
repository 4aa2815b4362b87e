#pragma once

#include <string>

#include "data/request.h"
#include "options/option.h"

namespace launchscope {

/// Returns the absolute path of the value of -I. Throws an InputError unless it is a directory.
std::string parseIncludeDirectory(const std::string& text);

/// Loads `name` if it is the path of a source file, and otherwise sets it as the workload.
void setKernelFromArgument(Request& request, const std::string& name);

/// Adds the options for source and data files. Call it after adding the option that calls
/// setKernelFromArgument(), because options are parsed in declaration order.
void addFileOptions(Command& command, Request& request);

}  // namespace launchscope
