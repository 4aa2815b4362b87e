#include "cli/via_option.h"

#include <ostream>

#include "cli/commands.h"
#include "remote/remote_runner.h"
#include "remote/server.h"

namespace launchscope {

Option makeViaOption(std::string& command) {
    const auto requireNonBlank = [](const std::string& text) {
        // An unset shell variable must not silently make the run local.
        if (text.find_first_not_of(" \t") == std::string::npos) throw InputError("The command is empty.");
        return text;
    };
    return makeValueOption(
        "--via", "COMMAND",
        "Run on the machine that this command connects to: \"ssh gpu-box\", \"srun --gres=gpu:1\"", command,
        requireNonBlank);
}

Runner connectRunner(const std::string& via, std::ostream& errors) {
    Runner runner = makeRunner({via});
    if (!via.empty())
        runner.getMachine({.progress = [&](std::string_view line, double) {
            errors << line << '\n' << std::flush;
        }});
    return runner;
}

Command makeServeCommand() {
    return {"serve",
            "Run as the remote engine; --via starts this automatically",
            {},
            [](std::ostream&, std::ostream&) {
                remote::serveStandardStreams();
                return kNoErrorFound;
            }};
}

}  // namespace launchscope
