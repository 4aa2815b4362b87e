#include "builder/disk_cache.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include "builder/files.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

/// Another process may be about to start a program that it looked up this recently.
constexpr time_t kMinEvictionAgeSeconds = 60;

bool createPrivateDirectory(const std::filesystem::path& path) {
    mkdir(path.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    if ((status.st_mode & ACCESSPERMS) != S_IRWXU && chmod(path.c_str(), S_IRWXU) != 0) return false;
    return access(path.c_str(), W_OK) == 0;
}

std::filesystem::path findCacheDirectory() {
    std::vector<std::filesystem::path> candidates;
    if (const char* root = std::getenv("XDG_CACHE_HOME"); root != nullptr && *root == '/')
        candidates.push_back(std::filesystem::path(root) / "launchscope/programs");
    if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/')
        candidates.push_back(std::filesystem::path(home) / ".cache/launchscope/programs");
    candidates.emplace_back(formatText("/tmp/launchscope-cache-{}", geteuid()));
    for (const std::filesystem::path& candidate : candidates) {
        std::error_code ignored;
        std::filesystem::create_directories(candidate.parent_path().parent_path(), ignored);
        mkdir(candidate.parent_path().c_str(), S_IRWXU);
        if (createPrivateDirectory(candidate)) return candidate;
    }
    throw InputError(
        formatText("The cache directory {} could not be created. Set XDG_CACHE_HOME to a writable directory.",
                   candidates.front().string()));
}

}  // namespace

DiskCache::DiskCache(uint64_t maxBytes) : directory_(findCacheDirectory()), maxBytes_(maxBytes) {}

std::filesystem::path DiskCache::getPath(const std::string& key, const std::string& name) const {
    return directory_ / key / name;
}

std::optional<std::string> DiskCache::readFile(const std::string& key, const std::string& name) const {
    utimensat(AT_FDCWD, (directory_ / key).c_str(), nullptr, 0);
    return readRegularFile(getPath(key, name));
}

void DiskCache::storeEntry(const std::string& key, const std::map<std::string, std::string>& files) const {
    const ScratchDirectory staging(directory_);
    for (const auto& [name, bytes] : files) {
        writeFile(staging.getPath() / name, bytes);
        chmod((staging.getPath() / name).c_str(), S_IRUSR | S_IXUSR);
    }
    std::error_code ignored;  // It fails if another process has stored the entry.
    std::filesystem::rename(staging.getPath(), directory_ / key, ignored);
    evictEntries();
}

void DiskCache::removeEntry(const std::string& key) const {
    const ScratchDirectory staging(directory_);
    std::error_code ignored;
    std::filesystem::rename(directory_ / key, staging.getPath() / key, ignored);
}

void DiskCache::evictEntries() const {
    std::map<std::string, uint64_t> bytesByKey;
    std::vector<std::pair<time_t, std::string>> useTimes;
    uint64_t totalBytes = 0;
    visitDirectoryTree(directory_, [&](const DirectoryEntry& entry) {
        const std::string key = entry.relativePath.substr(0, entry.relativePath.find('/'));
        if (key == entry.relativePath) useTimes.emplace_back(entry.status.st_mtime, key);
        bytesByKey[key] += entry.status.st_size;
        totalBytes += entry.status.st_size;
        return true;
    });
    std::ranges::sort(useTimes);
    for (const auto& [useTime, key] : useTimes) {
        if (totalBytes <= maxBytes_ || std::time(nullptr) - useTime < kMinEvictionAgeSeconds) break;
        removeEntry(key);
        totalBytes -= bytesByKey[key];
    }
}

}  // namespace launchscope::builder
