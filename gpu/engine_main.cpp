// The engine without Qt, for the remote machine of --via, where Qt is seldom installed.

#include <iostream>

#include "compiler/compiler_subprocess.h"
#include "remote/server.h"
#include "support/error.h"
#include "support/version.h"

int main(int argc, char** argv) try {
    launchscope::compile::runIfCompilerHelper(argc, argv);
    const std::string_view command = argc == 2 ? argv[1] : "";
    if (command == "--version") {
        std::cout << "launchscope " << launchscope::getProgramVersion() << '\n';
    } else if (command == "serve") {
        launchscope::remote::serveStandardStreams();
    } else {
        throw launchscope::InputError(
            "This is the remote end of `launchscope --via COMMAND`, which starts it.");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "launchscope-engine: %s\n", error.what());
    return 2;
}
