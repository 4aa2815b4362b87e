#include "builder/resource_usage.h"

#include <set>
#include <sstream>

#include <unistd.h>

#include "builder/files.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

/// Returns the entries that could be read. A process may exit at any time.
std::vector<std::filesystem::path> listProcEntries(const std::filesystem::path& directory) {
    std::vector<std::filesystem::path> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error))
        paths.push_back(entry->path());
    return paths;
}

}  // namespace

ProcessTreeUsage measureProcessTree(int rootProcessId) {
    ProcessTreeUsage usage{{rootProcessId}};
    std::set<std::pair<dev_t, ino_t>> unlinkedFiles;
    for (size_t index = 0; index < usage.processIds.size(); ++index) {
        const std::filesystem::path process = formatText("/proc/{}", usage.processIds[index]);
        uint64_t virtualPages = 0;
        uint64_t residentPages = 0;
        std::istringstream(readRegularFile(process / "statm").value_or("")) >> virtualPages >> residentPages;
        usage.residentBytes += residentPages * sysconf(_SC_PAGESIZE);
        for (const std::filesystem::path& thread : listProcEntries(process / "task")) {
            ++usage.threadCount;
            std::istringstream children(readRegularFile(thread / "children").value_or(""));
            for (int child = 0; children >> child;) usage.processIds.push_back(child);
        }
        for (const std::filesystem::path& descriptor : listProcEntries(process / "fd")) {
            struct stat status{};
            if (stat(descriptor.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 &&
                unlinkedFiles.emplace(status.st_dev, status.st_ino).second)
                usage.unlinkedFileBytes += status.st_blocks * S_BLKSIZE;
        }
    }
    return usage;
}

std::optional<DirectoryUsage> measureDirectory(const std::filesystem::path& root, uint64_t maxEntryCount) {
    DirectoryUsage usage;
    const bool isComplete = visitDirectoryTree(root, [&](const DirectoryEntry& entry) {
        if (S_ISREG(entry.status.st_mode)) usage.bytes += entry.status.st_size;
        return ++usage.entryCount <= maxEntryCount;
    });
    return isComplete ? std::optional(usage) : std::nullopt;
}

}  // namespace launchscope::builder
