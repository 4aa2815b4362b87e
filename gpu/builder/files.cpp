#include "builder/files.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr int kMaxDirectoryDepth = 64;

bool visitDirectory(int parent, const char* name, const std::string& prefix, int depth,
                    const std::function<bool(const DirectoryEntry&)>& visit) {
    if (depth > kMaxDirectoryDepth) return false;
    const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return errno == ENOENT;
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(descriptor), closedir);
    if (!stream) {
        close(descriptor);
        return false;
    }
    while (const dirent* entry = readdir(stream.get())) {
        const std::string_view entryName = entry->d_name;
        if (entryName == "." || entryName == "..") continue;
        struct stat status{};
        if (fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            if (errno == ENOENT) continue;
            return false;
        }
        const std::string path = prefix + entry->d_name;
        if (!visit({descriptor, entry->d_name, path, status})) return false;
        if (S_ISDIR(status.st_mode) &&
            !visitDirectory(descriptor, entry->d_name, path + "/", depth + 1, visit))
            return false;
    }
    return true;
}

}  // namespace

FileDescriptor::~FileDescriptor() {
    if (value_ >= 0) close(value_);
}

ScratchDirectory::ScratchDirectory(const std::filesystem::path& parent) {
    std::error_code error;
    std::filesystem::path directory = parent.empty() ? std::filesystem::temp_directory_path(error) : parent;
    if (!error) directory = std::filesystem::canonical(directory, error);
    if (error) directory = parent.empty() ? "/tmp" : parent;
    std::string pattern = directory / "launchscope-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw InputError(formatText("A temporary directory could not be created in {}: {}.",
                                    directory.string(), std::strerror(errno)));
    }
    path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
    std::error_code error;
    std::filesystem::remove_all(path_, error);
    if (!error) return;
    // A program may have removed the permissions of its directories.
    visitDirectoryTree(path_, [](const DirectoryEntry& entry) {
        if (S_ISDIR(entry.status.st_mode))
            fchmodat(entry.directory, entry.name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
        return true;
    });
    std::filesystem::remove_all(path_, error);
}

bool isContainedPath(std::string_view name) {
    const std::filesystem::path path(name);
    return path.has_filename() && path.is_relative() && !name.contains('\0') &&
           std::ranges::none_of(path, [](const std::filesystem::path& part) { return part == ".."; });
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    const FileDescriptor file(
        open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600));
    bool hasFailed = file.get() < 0;
    while (!hasFailed && !bytes.empty()) {
        const ssize_t byteCount = write(file.get(), bytes.data(), bytes.size());
        hasFailed = byteCount < 0 && errno != EINTR;
        bytes.remove_prefix(std::max<ssize_t>(byteCount, 0));
    }
    if (hasFailed)
        throw InputError(formatText("{} could not be written: {}.", path.string(), std::strerror(errno)));
}

std::optional<std::string> readRegularFile(const std::filesystem::path& path, int directory) {
    const FileDescriptor file(
        openat(directory, path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat status{};
    if (file.get() < 0 || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    std::string bytes;
    bytes.reserve(status.st_size);
    for (std::array<char, 1 << 16> chunk;;) {
        const ssize_t byteCount = read(file.get(), chunk.data(), chunk.size());
        if (byteCount == 0) return bytes;
        if (byteCount < 0 && errno != EINTR) return std::nullopt;
        bytes.append(chunk.data(), std::max<ssize_t>(byteCount, 0));
    }
}

bool visitDirectoryTree(const std::filesystem::path& root,
                        const std::function<bool(const DirectoryEntry&)>& visit) {
    return visitDirectory(AT_FDCWD, root.c_str(), "", 0, visit);
}

}  // namespace launchscope::builder
