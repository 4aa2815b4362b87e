#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/kernel_resources.h"
#include "data/program_run.h"
#include "data/request.h"
#include "data/source_error.h"
#include "support/task_control.h"

namespace launchscope::builder {

/// The source line of the instructions from `address` up to the next entry.
struct LineTableEntry {
    uint64_t address = 0;
    SourceLine location;  ///< Its line is 0 for code that is not from the user's files.
};

struct BuiltProgram {
    std::filesystem::path executable;      ///< Not position-independent, and linked to launchscope's runtime.
    std::vector<ProgramSource> sources;    ///< In the order of ProgramRun::sources.
    std::vector<std::string> sourcePaths;  ///< For each source, the path that `.file` has for it in PTX.
    std::vector<LineTableEntry> lineTable;  ///< Sorted by address.
    std::vector<Diagnostic> warnings;
    std::vector<std::filesystem::path>
        libraryDirectories;  ///< Those of the host compiler, which it loads from.
};

/// Compiles the program of `request` with nvcc in a sandbox, unless the disk cache has it. Throws SourceError
/// if it does not compile or link, InputError and Cancelled.
BuiltProgram buildProgram(const Request& request, const TaskControl& control);

/// Assembles the kernel `entry` of `ptx` for `architecture`, unless the disk cache has the result. Returns
/// nothing if the assembler rejects it. Throws Cancelled.
std::optional<KernelResources> queryResources(const Request& request, const std::string& ptx,
                                              const std::string& entry, int architecture,
                                              const std::stop_token& stop);

}  // namespace launchscope::builder
