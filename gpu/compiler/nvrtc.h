#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "data/kernel_resources.h"
#include "support/error.h"

namespace launchscope::compile {

struct Source {
    std::string text;
    std::string fileName = "kernel.cu";
    std::vector<std::string> options;            ///< NVRTC options, such as "-DTILE=16".
    std::map<std::string, std::string> headers;  ///< Text by include name.
    std::vector<std::string> kernels;  ///< Expressions such as "sum<float>", to instantiate and name.
};

struct Ptx {
    std::string text;
    std::vector<std::string> entries;  ///< The mangled name of each of Source::kernels.
    std::string log;                   ///< Warnings.
};

/// what() returns the compiler's log.
class CompileError : public InputError {
public:
    using InputError::InputError;
};

// These throw CompileError, and InputError if NVRTC is not installed.

/// Loads NVRTC now. The other functions load it on demand.
void loadNvrtc();

/// Compiles with line information for compute capability 7.5, which every supported GPU runs.
Ptx compileToPtx(const Source& source);

/// Returns the resource usage of `source.kernels[0]`. `architecture` is ten times the compute capability: 86
/// for 8.6.
KernelResources queryKernelResources(const Source& source, int architecture);

std::vector<int> getSupportedArchitectures();

/// The options that let a source include the toolkit's headers.
std::vector<std::string> getToolkitIncludeOptions();

std::filesystem::path getNvrtcDirectory();

/// Whether the toolkit has a header with the include name `name`. False if NVRTC is not installed.
bool isToolkitHeader(const std::string& name);

}  // namespace launchscope::compile
