#include "files/submissions.h"

#include <algorithm>
#include <set>

#include "files/kernel_loader.h"
#include "files/program_loader.h"
#include "files/text_file.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxSubmissionDepth = 4;

std::vector<std::string> listSourcePaths(const fs::path& directory, int depth = 0) {
    std::vector<std::string> paths;
    std::vector<fs::path> subdirectories;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
        if (entry.is_symlink() || entry.path().filename().string().starts_with('.')) continue;
        if (entry.is_directory()) {
            subdirectories.push_back(entry.path());
        } else if (isSourceFile(entry.path()) && getLowerCaseExtension(entry.path()) != ".cuh") {
            paths.push_back(entry.path().string());
        }
    }
    if (paths.empty() && depth < kMaxSubmissionDepth) {
        for (const fs::path& subdirectory : subdirectories)
            paths.append_range(listSourcePaths(subdirectory, depth + 1));
    }
    std::ranges::sort(paths);
    return paths;
}

std::vector<Submission> splitDirectory(const std::string& directory, const KernelFile& settings) {
    const std::vector<std::string> paths = listSourcePaths(directory);
    const std::vector<KernelFile> sources = loadOtherSources(settings, paths);
    std::set<fs::path> includedPaths;
    for (const KernelFile& source : sources) includedPaths.insert_range(source.origin.headerPaths);
    std::vector<std::string> mainPaths;
    std::vector<std::string> otherPaths;
    for (size_t index = 0; index < paths.size(); ++index) {
        // Compiling a source that another one includes would define its functions twice.
        if (includedPaths.contains(fs::canonical(paths[index]))) continue;
        (definesMain(sources[index]) ? mainPaths : otherPaths).push_back(paths[index]);
    }
    std::vector<Submission> submissions;
    for (const std::string& path : mainPaths) {
        submissions.push_back({path, {path}});
        submissions.back().sourcePaths.append_range(otherPaths);
    }
    for (const std::string& path : otherPaths) {
        if (mainPaths.empty() && isKernelFile(path)) submissions.push_back({path, {path}});
    }
    if (submissions.empty())
        throw InputError(formatText("{} has no .cu file, and no source that defines main.", directory));
    if (submissions.size() == 1) submissions.front().name = directory;
    return submissions;
}

}  // namespace

std::vector<Submission> listSubmissions(const std::string& path,
                                        const std::vector<std::string>& includeDirectories,
                                        const std::vector<std::string>& defines) try {
    if (fs::is_directory(path))
        return splitDirectory(path,
                              {.defines = defines, .origin = {.includeDirectories = includeDirectories}});
    if (!isSourceFile(path))
        throw InputError(formatText("{} is neither a source file nor a directory.", path));
    return {{path, {path}}};
} catch (const std::runtime_error& error) {
    return {{.name = path, .error = error.what()}};
}

}  // namespace launchscope
