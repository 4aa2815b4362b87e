#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/program_run.h"
#include "data/source_error.h"

namespace launchscope::builder {

/// The names under which the tools know the user's files.
struct SourcePaths {
    std::string buildDirectory;
    std::span<const ProgramSource> sources;
    std::vector<std::string> paths;  ///< The absolute path of each of `sources`.
};

/// Returns the errors in the output of nvcc, GCC or the linker, and the warnings about the user's files. If
/// `hasFailed` is set, there is at least one error.
std::vector<Diagnostic> parseBuildLog(const std::string& log, bool hasFailed, const SourcePaths& sourcePaths);

/// Returns an error that begins with `fileName` and `predicate`, and lists the first errors in `diagnostics`.
SourceError makeBuildError(const std::string& fileName, std::string_view predicate,
                           std::vector<Diagnostic> diagnostics);

}  // namespace launchscope::builder
