#pragma once

#include <string>
#include <vector>

#include "data/source_error.h"

namespace launchscope::source {

/// Replaces with spaces what notebooks, web pages and legacy encodings add to a source: a cell magic such as
/// %%writefile, Unicode spaces in code, and a Shift JIS byte that reads as a backslash at the end of a
/// comment. Returns a warning for each of the last two kinds, as nvcc does not accept them.
std::vector<Diagnostic> repairText(std::string& text);

}  // namespace launchscope::source
