#pragma once

#include <iosfwd>
#include <span>

#include "cli/commands.h"

namespace launchscope {

/// Writes the manual page in roff, from the same option tables as --help.
void writeManual(std::ostream& out, const Command& rootCommand, std::span<const Command> subcommands);

}  // namespace launchscope
