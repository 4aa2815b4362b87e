#include "compiler/toolkit.h"

#include <cstdlib>
#include <span>

#include <dlfcn.h>
#include <unistd.h>

#include "support/shared_library.h"
#include "support/text.h"

namespace launchscope {
namespace {

constexpr const char* kUserToolkit = ".local/share/launchscope/cuda";

}  // namespace

std::vector<std::filesystem::path> getToolkitRoots() {
    std::vector<std::filesystem::path> roots;
    for (const char* variable : {"CUDA_PATH", "CONDA_PREFIX"}) {
        if (const char* root = std::getenv(variable); root != nullptr && *root != '\0')
            roots.emplace_back(root);
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0')
        roots.push_back(std::filesystem::path(home) / kUserToolkit / "nvidia/cu13");
    roots.emplace_back("/usr/local/cuda");
    return roots;
}

std::vector<std::filesystem::path> getLoaderToolkitRoots() {
    void* const executable = dlopen(nullptr, RTLD_LAZY);
    Dl_serinfo size{};
    if (executable == nullptr || dlinfo(executable, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
    std::vector<Dl_serinfo> buffer(size.dls_size / sizeof size + 1, size);
    if (dlinfo(executable, RTLD_DI_SERINFO, buffer.data()) != 0) return {};
    std::vector<std::filesystem::path> roots;
    for (const Dl_serpath& entry : std::span(&buffer[0].dls_serpath[0], size.dls_cnt)) {
        const std::filesystem::path directory = entry.dls_name;
        if (directory.is_relative() || access((directory / kNvrtcFile).c_str(), F_OK) != 0) continue;
        // conda-forge has the library in targets/x86_64-linux/lib.
        roots.insert(roots.end(), {directory / "..", directory / "../../.."});
    }
    return roots;
}

std::vector<std::filesystem::path> getToolkitDirectories() {
    std::vector<std::filesystem::path> directories;
    for (const std::filesystem::path& root : getToolkitRoots()) {
        for (const char* subdirectory : {"lib64", "lib", "extras/CUPTI/lib64"})
            directories.push_back(root / subdirectory);
    }
    return directories;
}

std::string getToolkitInstallCommand() {
    return formatText(
        "python3 -m pip install --target ~/{} 'cuda-toolkit[nvrtc,cudart,crt,cccl,cupti,nvcc,nvvm]==13.5.1'",
        kUserToolkit);
}

}  // namespace launchscope
