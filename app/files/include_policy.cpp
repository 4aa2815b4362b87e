#include "files/include_policy.h"

#include <QDir>
#include <algorithm>

#include "compiler/toolkit.h"

namespace launchscope {
namespace {

namespace fs = std::filesystem;

/// Returns an empty path if `path` does not exist.
fs::path canonicalizePath(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

/// Whether `path` is `directory` or lies under it.
bool isWithin(const fs::path& path, const fs::path& directory) {
    return !directory.empty() && std::ranges::mismatch(directory, path).in1 == directory.end();
}

/// Returns the nearest ancestor with a .git entry, or an empty path. A repository that holds the whole home
/// directory or file system, as one for dotfiles does, is not the source's project.
fs::path findRepositoryRoot(const fs::path& sourceDirectory, const fs::path& home) {
    std::error_code ignored;
    for (fs::path root = sourceDirectory; root.has_relative_path() && !isWithin(home, root);
         root = root.parent_path()) {
        if (fs::exists(root / ".git", ignored)) return root;
    }
    return {};
}

const std::vector<fs::path>& getSystemIncludeDirectories() {
    static const std::vector<fs::path> directories = [] {
        std::vector<fs::path> found{"/usr/include"};
        for (const fs::path& libraryDirectory : getToolkitDirectories()) {
            for (const char* name : {"include", "include/cccl", "targets/x86_64-linux/include"})
                found.push_back(canonicalizePath(libraryDirectory.parent_path() / name));
        }
        return found;
    }();
    return directories;
}

}  // namespace

IncludePolicy::IncludePolicy(const SourceOrigin& origin) {
    for (const std::string& name : origin.includeDirectories) {
        const fs::path directory = canonicalizePath(name);
        if (!directory.empty() && !std::ranges::contains(getSystemIncludeDirectories(), directory))
            includeDirectories_.push_back(directory);
    }
    roots_ = includeDirectories_;
    if (origin.path.empty()) return;
    sourceDirectory_ = canonicalizePath(fs::path(origin.path).parent_path());
    const fs::path home = canonicalizePath(QDir::homePath().toStdString());
    // A source in / or /home may read the files beside it, but not the directory trees there.
    const bool isAboveHome = isWithin(home, sourceDirectory_) && sourceDirectory_ != home;
    if (sourceDirectory_.has_relative_path() && !isAboveHome) roots_.push_back(sourceDirectory_);
    roots_.push_back(findRepositoryRoot(sourceDirectory_, home));
}

bool IncludePolicy::isAllowed(const fs::path& path) const {
    const auto isHidden = [](const fs::path& name) { return name.string().starts_with('.'); };
    if (path.parent_path() == sourceDirectory_) return !isHidden(path.filename());
    return std::ranges::any_of(roots_, [&](const fs::path& root) {
        return isWithin(path, root) && std::ranges::none_of(path.lexically_relative(root), isHidden);
    });
}

bool isSystemHeader(const fs::path& path) {
    return std::ranges::any_of(getSystemIncludeDirectories(),
                               [&](const fs::path& directory) { return isWithin(path, directory); });
}

}  // namespace launchscope
