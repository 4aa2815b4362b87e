#pragma once

#include <iosfwd>
#include <optional>
#include <span>

#include "cli/commands.h"

namespace launchscope {

struct ParseResult {
    const Command* command = nullptr;
    std::optional<ExitStatus> status;  ///< Set if help or a usage error was printed, so no command runs.
    std::string error;                 ///< The message of a usage error.
};

/// Parses the options of the named subcommand, or else those of `rootCommand`. Propagates their exceptions.
ParseResult parseCommandLine(int argc, char** argv, const Command& rootCommand,
                             std::span<const Command> subcommands, std::ostream& out, std::ostream& errors);

}  // namespace launchscope
