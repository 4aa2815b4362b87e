#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace launchscope::builder {

struct SpawnOptions {
    std::vector<std::string> arguments;    ///< The first is the executable's absolute path.
    std::vector<std::string> environment;  ///< "NAME=value"
    std::filesystem::path workingDirectory;
    std::vector<int> descriptors;  ///< They become descriptors 0, 1, 2 and so on. No other is inherited.
    uint64_t maxFileBytes = 0;
};

/// Starts a process in a new session, without address randomisation, and returns its id. The process is
/// killed when the calling thread exits. If it cannot be executed, its exit status is 127. Throws InputError.
int spawnProcess(const SpawnOptions& options);

}  // namespace launchscope::builder
