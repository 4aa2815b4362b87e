#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace launchscope::builder {

/// Build results by content hash. An entry is a directory that appears atomically and never changes, so
/// several processes can use the cache at once.
class DiskCache {
public:
    static constexpr uint64_t kDefaultMaxBytes = uint64_t{512} << 20;

    /// Uses $XDG_CACHE_HOME or ~/.cache, or else the temporary directory. Throws InputError.
    explicit DiskCache(uint64_t maxBytes = kDefaultMaxBytes);

    std::filesystem::path getPath(const std::string& key, const std::string& name) const;

    /// Returns the file `name` of the entry `key`, and marks the entry as recently used.
    std::optional<std::string> readFile(const std::string& key, const std::string& name) const;

    /// Stores `files` (bytes by name) unless the entry exists, and evicts the least recently used entries.
    /// Throws InputError.
    void storeEntry(const std::string& key, const std::map<std::string, std::string>& files) const;

    void removeEntry(const std::string& key) const;

private:
    void evictEntries() const;

    std::filesystem::path directory_;
    uint64_t maxBytes_;
};

}  // namespace launchscope::builder
