#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/kernel_file.h"

namespace launchscope {

/// A file in a program's working directory.
struct ProgramFile {
    std::string name;  ///< A relative path without "..".
    std::string bytes;
    std::string path;  ///< The local file that it was read from, if any. It is not serialised.
};
using ProgramFilePtr = std::shared_ptr<const ProgramFile>;

/// What a whole program needs besides its first source, which is Request::file.
struct ProgramOptions {
    std::vector<KernelFile> otherSources;  ///< They are compiled with the macros of Request::file.
    std::vector<std::string> arguments;
    std::vector<ProgramFilePtr> inputFiles;
    ProgramFilePtr standardInput;  ///< Null for an empty input.
    /// The user's consent to run host code without a sandbox. Reading a recording clears it.
    bool isSandboxDisabled = false;
    uint64_t timeoutSeconds = 60;  ///< Limits the time in host code. Time in CUDA calls does not count.
    /// The index of the launch to show. If empty, the first with an error, or else the first. Request::grid
    /// and Request::block replace that launch's own in a what-if, which does not affect the program.
    std::optional<uint64_t> selectedLaunch;

    bool operator==(const ProgramOptions&) const = default;
};

}  // namespace launchscope
