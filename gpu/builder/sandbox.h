#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "builder/files.h"
#include "builder/limited_process.h"

namespace launchscope::builder {

/// A scratch directory, and the commands that run in it under bubblewrap.
class Sandbox {
public:
    /// Commands can read the system's directories and `readOnlyPaths`. If `isDisabled` is set, they run
    /// directly. Throws InputError if bubblewrap does not work.
    Sandbox(bool isDisabled, const std::vector<std::filesystem::path>& readOnlyPaths);

    /// Returns the directory that holds everything that commands can write.
    const std::filesystem::path& getScratchDirectory() const { return scratch_.getPath(); }
    /// Returns the working directory as this process sees it.
    std::filesystem::path getWorkingDirectory() const;
    /// Returns the working directory as commands see it.
    std::string getInnerWorkingDirectory() const;

    /// Makes `executable` available to commands as a read-only file, and returns its path for them.
    std::string addExecutable(const std::filesystem::path& executable);

    SpawnOptions makeSpawnOptions(const std::vector<std::string>& arguments) const;

    /// Runs a build tool to its end. Throws InputError if it exceeds a limit, and Cancelled.
    ProgramOutcome runTool(const std::vector<std::string>& arguments, const std::stop_token& stop) const;

private:
    bool isDisabled_;
    ScratchDirectory scratch_;
    std::vector<std::string> wrapper_;  ///< bubblewrap and its options.
    std::string searchPath_ = "/usr/bin:/bin";
};

/// Returns each executable file called `name` in the absolute directories of PATH.
std::vector<std::filesystem::path> findExecutables(const std::string& name);

}  // namespace launchscope::builder
