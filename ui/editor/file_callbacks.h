#pragma once

#include <functional>

#include "data/program_run.h"

namespace launchscope::ui {

/// What the user chose for a whole program. It is kept in kernel mode too.
struct ProgramSettings {
    std::vector<std::string> otherSourcePaths;
    std::vector<std::string> arguments;  ///< As typed, before paths are replaced.
    ProgramFilePtr standardInput;
    bool isSandboxDisabled = false;
    uint64_t timeoutSeconds = ProgramOptions{}.timeoutSeconds;
    /// Set for a recording, whose sources and arguments may not cause any local file to be read.
    std::optional<std::vector<KernelFile>> recordedSources;
};

/// Callbacks to the code that reads and writes the user's files.
struct FileCallbacks {
    /// Returns true if the source may be replaced. Prompts the user if it has unsaved edits.
    std::function<bool()> confirmDiscardChanges = [] { return true; };
    /// Prompts for a data file. Returns null if the user cancels or the file is invalid.
    std::function<DataFilePtr()> chooseDataFile = [] { return DataFilePtr(); };
    /// Reloads the file's headers for its current text, macros and include directories.
    std::function<void(KernelFile&)> readHeaders = [](KernelFile&) {};
    /// Reads the other sources and the input files of a program, and sets its arguments. Throws InputError.
    std::function<void(ProgramOptions&, const KernelFile&, const ProgramSettings&)> readProgramFiles =
        [](ProgramOptions&, const KernelFile&, const ProgramSettings&) {};
    /// Prompts for a file to use as standard input. Returns null if the user cancels or it cannot be read.
    std::function<ProgramFilePtr()> chooseStandardInput = [] { return ProgramFilePtr(); };
    /// Prompts for a directory, and saves the program's output files in it.
    std::function<void(const ProgramRun&)> keepOutputFiles = [](const ProgramRun&) {};
};

}  // namespace launchscope::ui
