#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sys/stat.h>

namespace launchscope::builder {

/// Owns a file descriptor, or holds -1.
class FileDescriptor {
public:
    explicit FileDescriptor(int value = -1) : value_(value) {}
    FileDescriptor(FileDescriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~FileDescriptor();

    int get() const { return value_; }

private:
    int value_;
};

/// A new directory that only this user can access. The destructor removes it with its contents.
class ScratchDirectory {
public:
    /// Creates it in `parent`, or in the system's temporary directory. Throws InputError.
    explicit ScratchDirectory(const std::filesystem::path& parent = {});
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;
    ~ScratchDirectory();

    const std::filesystem::path& getPath() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Whether `name` is a relative path that has no ".." component and no null byte.
bool isContainedPath(std::string_view name);

/// Creates the missing parent directories too. Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Returns nothing unless `path` is a readable regular file, and not a symbolic link. A relative `path`
/// starts at the descriptor `directory`.
std::optional<std::string> readRegularFile(const std::filesystem::path& path, int directory = -1);

struct DirectoryEntry {
    int directory;  ///< The descriptor of its parent.
    const char* name;
    const std::string& relativePath;
    const struct stat& status;
};

/// Calls `visit` for each entry under `root` until it returns false. It follows no symbolic link, even while
/// another process changes the tree. Returns false if it stopped, or if a directory is unreadable or too
/// deep.
bool visitDirectoryTree(const std::filesystem::path& root,
                        const std::function<bool(const DirectoryEntry&)>& visit);

}  // namespace launchscope::builder
