#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/request.h"
#include "options/option.h"

namespace launchscope {

enum class RunMode { Auto, Program, Kernel };

template <>
inline constexpr auto kNames<RunMode> = std::to_array<std::string_view>({"auto", "program", "kernel"});

/// The command line's options for a whole program, before any file is read.
struct ProgramChoices {
    RunMode mode = RunMode::Auto;
    std::vector<std::string> otherSourcePaths;
    std::vector<std::string> arguments;
    ProgramFilePtr standardInput;
    bool isSandboxDisabled = false;
    uint64_t timeoutSeconds = ProgramOptions{}.timeoutSeconds;
    std::optional<uint64_t> selectedLaunch;
};

/// The options with which the window opens a source file.
struct SourceChoices {
    std::vector<std::string> includeDirectories;
    std::vector<std::string> defines;
    ProgramChoices program;
};

/// Reads the source at `path` with the macros and include directories of `choices`. Throws InputError.
KernelFile loadFirstSource(const std::string& path, const SourceChoices& choices);

/// Adds -D, -I and the options of addProgramOptions().
void addSourceOptions(Command& command, SourceChoices& choices);

/// Returns the positional option for the sources after the first.
Option makeOtherSourcesOption(ProgramChoices& choices);
Option makeLaunchOption(std::optional<uint64_t>& selectedLaunch);

/// Adds --mode, --stdin, --no-sandbox, --timeout and the arguments after "--".
void addProgramOptions(Command& command, ProgramChoices& choices);

/// Returns the options of the program that begins with `firstSource`. Throws InputError.
ProgramOptions loadProgram(const KernelFile& firstSource, const ProgramChoices& choices);

/// Sets `request.program` if the mode is, or resolves to, RunMode::Program. Throws an InputError for an
/// option that the mode cannot use. `useBoundarySizes` is the value of --awkward.
void applyProgramChoices(Request& request, const ProgramChoices& choices, bool useBoundarySizes = false);

}  // namespace launchscope
