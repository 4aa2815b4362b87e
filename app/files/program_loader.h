#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/program_run.h"
#include "export/output_paths.h"

// The local files of a whole program. Each function throws an InputError that names the file.

namespace launchscope {

constexpr size_t kMaxProgramSourceCount = 64;
constexpr size_t kMaxInputFileCount = 256;
constexpr uint64_t kMaxInputBytes = uint64_t{256} << 20;  ///< For all input files, and for standard input.

/// Whether the active code of `file`, with its headers, defines a global function `main`.
bool definesMain(const KernelFile& file);

/// Reads sources with the macros and the include directories of `firstSource`.
std::vector<KernelFile> loadOtherSources(const KernelFile& firstSource,
                                         const std::vector<std::string>& paths);

/// Reads the file at `path`, or this process's standard input if `path` is "-".
ProgramFilePtr loadStandardInput(const std::string& path);

/// Sets the arguments and the input files of `program`. The inputs are the files that `arguments` name,
/// relative to the current directory, and those that string literals name and IncludePolicy allows. An
/// absolute path or one with ".." is replaced in its argument. An unchanged file keeps its object.
void setProgramInputs(ProgramOptions& program, const KernelFile& firstSource,
                      const std::vector<std::string>& arguments);

/// Writes the output files of `run` under `directory`, which is created if necessary. Writes nothing if a
/// name is invalid or hidden, or if a file would replace one of `protectedPaths`.
void saveOutputFiles(const ProgramRun& run, const std::filesystem::path& directory,
                     const Paths& protectedPaths);

}  // namespace launchscope
