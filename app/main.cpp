#include <iostream>

#include "cli/cli.h"
#include "compiler/compiler_subprocess.h"

int main(int argc, char** argv) {
    launchscope::compile::runIfCompilerHelper(argc, argv);
    return launchscope::runCommandLine(argc, argv, std::cout, std::cerr);
}
