#pragma once

#include <string>
#include <vector>

namespace launchscope {

/// One row of `launchscope check`.
struct Submission {
    std::string name;
    std::vector<std::string> sourcePaths;  ///< The source that defines main is first.
    std::string error;                     ///< Why it cannot run. If set, there are no sources.
};

/// Returns the submissions in a file or a directory. A directory is one program of the sources directly in it
/// or, if there are none, of those in its subdirectories. If several define main, each is a submission with
/// the sources that do not. If none does, each .cu file is one. Hidden files and symbolic links in a
/// directory are ignored. A failure is returned as Submission::error.
std::vector<Submission> listSubmissions(const std::string& path,
                                        const std::vector<std::string>& includeDirectories,
                                        const std::vector<std::string>& defines);

}  // namespace launchscope
