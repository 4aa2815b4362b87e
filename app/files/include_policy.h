#pragma once

#include <filesystem>
#include <vector>

#include "data/kernel_file.h"

namespace launchscope {

/// Decides which files a source may include: those that are not hidden, under its own directory, its
/// repository's root or an include directory.
class IncludePolicy {
public:
    explicit IncludePolicy(const SourceOrigin& origin);

    /// Whether the file at the canonical `path` may be read.
    bool isAllowed(const std::filesystem::path& path) const;

    /// Canonical, and empty for a source that has no file.
    const std::filesystem::path& getSourceDirectory() const { return sourceDirectory_; }
    /// Canonical, and without the standard include directories of the system and the CUDA toolkit.
    const std::vector<std::filesystem::path>& getIncludeDirectories() const { return includeDirectories_; }

private:
    std::filesystem::path sourceDirectory_;
    std::vector<std::filesystem::path> includeDirectories_;
    std::vector<std::filesystem::path> roots_;
};

/// Whether the canonical `path` is under an include directory of the system or the CUDA toolkit.
bool isSystemHeader(const std::filesystem::path& path);

}  // namespace launchscope
