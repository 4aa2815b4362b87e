#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Search paths for NVIDIA's optional libraries. They include no directory of the build machine.

namespace launchscope {

/// Returns CUDA_PATH, CONDA_PREFIX, the target of getToolkitInstallCommand() and /usr/local/cuda.
std::vector<std::filesystem::path> getToolkitRoots();

/// Returns the possible roots of each NVRTC on the dynamic loader's search path. In the build tree, that path
/// has the toolkit of the build.
std::vector<std::filesystem::path> getLoaderToolkitRoots();

/// Returns the library directories under getToolkitRoots(), to search after the system's.
std::vector<std::filesystem::path> getToolkitDirectories();

/// Returns a shell command that installs nvcc, NVRTC, their headers and CUPTI for the current user.
std::string getToolkitInstallCommand();

}  // namespace launchscope
