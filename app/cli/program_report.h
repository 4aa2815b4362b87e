#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "data/program_run.h"

namespace launchscope {

/// Replaces the control characters of `text`, except for tabs and line breaks, so that a program's output
/// cannot send commands to the terminal.
std::string escapeControlCharacters(std::string_view text);

/// Writes the program's output, its folded calls and the files that it wrote.
void writeProgramSummary(std::ostream& out, const ProgramRun& run);

/// Writes the findings, the exit status and the coverage of `result`, which must have a program.
void writeProgramVerdict(std::ostream& out, const LaunchResult& result);

}  // namespace launchscope
