#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/program_run.h"
#include "data/request.h"
#include "data/source_error.h"

namespace launchscope::builder {

struct CompilationUnit {
    std::string path;
    std::string language;  ///< The value of nvcc's -x.
    bool mentionsCuda = false;
};

/// A program's files as the compiler gets them. Paths are relative to the build directory, and stay within
/// it.
struct SourceTree {
    std::vector<ProgramSource> sources;        ///< As the user wrote them.
    std::vector<std::string> paths;            ///< For each of `sources`.
    std::map<std::string, std::string> files;  ///< Text by path, with the line numbers of `sources`.
    std::vector<CompilationUnit> units;
    std::string macroDefinitions;  ///< A #define directive for each of KernelFile::defines.
    std::vector<Diagnostic> warnings;

    bool containsText(std::string_view text) const;
};

/// Throws SourceError if a source includes a header that was not read, and InputError.
SourceTree makeSourceTree(const Request& request);

}  // namespace launchscope::builder
