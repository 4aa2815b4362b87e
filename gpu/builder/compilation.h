#pragma once

#include <string>
#include <vector>

#include "builder/program_builder.h"
#include "builder/source_tree.h"
#include "builder/toolchain.h"

namespace launchscope::builder {

struct CompiledProgram {
    std::string executableBytes;
    std::string buildDirectory;  ///< As the compiler saw it.
    std::vector<LineTableEntry> lineTable;
    std::vector<Diagnostic> warnings;
};

/// Returns nvcc's options for `unit`, without those that name the toolchain and the files.
std::vector<std::string> listCompileOptions(const SourceTree& tree, const CompilationUnit& unit,
                                            const std::string& buildDirectory);

/// Compiles and links `tree`. Throws SourceError, InputError and Cancelled.
CompiledProgram compileProgram(const SourceTree& tree, const Toolchain& toolchain, bool isSandboxDisabled,
                               const TaskControl& control);

}  // namespace launchscope::builder
