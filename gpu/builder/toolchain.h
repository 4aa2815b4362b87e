#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace launchscope::builder {

struct CudaToolkit {
    std::filesystem::path root;  ///< It has bin/nvcc.
    std::filesystem::path includeDirectory;
};

struct Toolchain {
    CudaToolkit toolkit;
    std::filesystem::path hostCompiler;
    std::filesystem::path libraryDirectory;              ///< It has the host compiler's libasan.
    std::vector<std::filesystem::path> toolDirectories;  ///< What the sandbox must expose to the tools.
};

/// Finds CUDA 13's nvcc without starting a process. Throws InputError.
CudaToolkit findCudaToolkit();

/// Returns the directories under `prefix` that hold tools, libraries and headers.
std::vector<std::filesystem::path> listToolDirectories(const std::filesystem::path& prefix);

/// Returns a text that changes when `toolkit` or a host compiler is replaced. It starts no process.
std::string getToolchainFingerprint(const CudaToolkit& toolkit);

/// Chooses a GCC that `toolkit` accepts and that has AddressSanitizer. Throws InputError and Cancelled.
Toolchain selectToolchain(const CudaToolkit& toolkit, bool isSandboxDisabled, const std::stop_token& stop);

}  // namespace launchscope::builder
