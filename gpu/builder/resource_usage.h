#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace launchscope::builder {

struct ProcessTreeUsage {
    std::vector<int> processIds;  ///< Parents come before their children.
    uint64_t threadCount = 0;
    uint64_t residentBytes = 0;
    uint64_t unlinkedFileBytes = 0;  ///< The size of the open files that are in no directory.
};

/// Reads /proc for `rootProcessId` and its descendants.
ProcessTreeUsage measureProcessTree(int rootProcessId);

struct DirectoryUsage {
    uint64_t bytes = 0;
    uint64_t entryCount = 0;
};

/// Returns nothing if `root` has more than `maxEntryCount` entries, or a directory that cannot be read.
std::optional<DirectoryUsage> measureDirectory(const std::filesystem::path& root, uint64_t maxEntryCount);

}  // namespace launchscope::builder
