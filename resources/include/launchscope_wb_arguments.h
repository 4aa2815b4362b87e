// The part of wb.h that reads the command line.
#pragma once

#include "launchscope_wb_data.h"

struct wbArg_t {
    int inputCount;
    char** inputFiles;
    char* outputFile;
    char* expectedOutput;
    char* type;
    bool hasPositionalFiles;
};

namespace launchscope_wb {

// Returns 1 plus the highest index that was passed to wbArg_getInputFile.
inline int& getUsedInputCount() {
    static int count = 0;
    return count;
}

inline void addInputFile(wbArg_t& arguments, char* path) {
    arguments.inputFiles =
        static_cast<char**>(realloc(arguments.inputFiles, (arguments.inputCount + 1) * sizeof(char*)));
    arguments.inputFiles[arguments.inputCount++] = path;
}

}  // namespace launchscope_wb

// Accepts -i FILE,FILE -e FILE -o FILE -t TYPE, and input files without an option.
inline wbArg_t wbArg_read(int argc, char** argv) {
    using namespace launchscope_wb;
    wbArg_t arguments = {};
    for (int index = 1; index < argc; ++index) {
        const std::string option = argv[index];
        if (option != "-i" && option != "-e" && option != "-o" && option != "-t") {
            if (option[0] == '-') exitWithError("The option " + option + " is not one of -i, -e, -o and -t.");
            addInputFile(arguments, argv[index]);
            arguments.hasPositionalFiles = true;
            continue;
        }
        if (++index == argc) exitWithError("The option " + option + " needs a value.");
        if (option == "-e") arguments.expectedOutput = argv[index];
        if (option == "-o") arguments.outputFile = argv[index];
        if (option == "-t") arguments.type = argv[index];
        if (option != "-i") continue;
        for (char* paths = strdup(argv[index]); paths != nullptr;)
            addInputFile(arguments, strsep(&paths, ","));
    }
    return arguments;
}

inline char* wbArg_getInputFile(wbArg_t arguments, int index) {
    using namespace launchscope_wb;
    if (index < 0 || index >= arguments.inputCount) {
        exitWithError("The program reads the input file with index " + std::to_string(index) +
                      ", but its arguments name " + std::to_string(arguments.inputCount) +
                      ". Give it arguments such as: -i input0.raw,input1.raw -e output.raw");
    }
    if (index >= getUsedInputCount()) getUsedInputCount() = index + 1;
    return arguments.inputFiles[index];
}

// Without -e, it is the last positional file, unless the program has used that as an input. It may be null.
inline char* wbArg_getExpectedOutputFile(wbArg_t arguments) {
    const bool isPositional = arguments.expectedOutput == nullptr && arguments.hasPositionalFiles &&
                              arguments.inputCount > launchscope_wb::getUsedInputCount();
    return isPositional ? arguments.inputFiles[arguments.inputCount - 1] : arguments.expectedOutput;
}

#define wbArg_getInputCount(arguments) ((arguments).inputCount)
#define wbArg_getInputFiles(arguments) ((arguments).inputFiles)
#define wbArg_getOutputFile(arguments) ((arguments).outputFile)
#define wbArg_getType(arguments) ((arguments).type)
