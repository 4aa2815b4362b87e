#include "builder/toolchain.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <unistd.h>

#include "builder/sandbox.h"
#include "compiler/toolkit.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr int kNewestGccVersion = 16;
constexpr int kOldestGccVersion = 8;

/// Returns the number after the first `prefix` that begins a line of `header`, or 0.
int readHeaderNumber(const std::filesystem::path& header, std::string_view prefix) {
    std::ifstream stream(header);
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(prefix)) return static_cast<int>(std::strtol(&line[prefix.size()], nullptr, 10));
    }
    return 0;
}

/// Returns the canonical paths. The system's compiler is first, as its libraries match the system's.
std::vector<std::filesystem::path> listHostCompilers() {
    std::vector<std::filesystem::path> candidates{"/usr/bin/g++"};
    for (int version = kNewestGccVersion + 1; version >= kOldestGccVersion; --version) {
        const std::string name = version > kNewestGccVersion ? "g++" : formatText("g++-{}", version);
        for (const std::filesystem::path& path : findExecutables(name)) candidates.push_back(path);
    }
    std::vector<std::filesystem::path> compilers;
    for (const std::filesystem::path& candidate : candidates) {
        std::error_code error;
        const std::filesystem::path path = std::filesystem::canonical(candidate, error);
        if (!error && std::ranges::count(compilers, path) == 0) compilers.push_back(path);
    }
    return compilers;
}

/// Sets `toolchain.libraryDirectory`. Returns the reason that its host compiler is unusable, or an empty
/// string.
std::string probeHostCompiler(Toolchain& toolchain, bool isSandboxDisabled, const std::stop_token& stop) {
    const Sandbox sandbox(isSandboxDisabled, toolchain.toolDirectories);
    const ProgramOutcome outcome = sandbox.runTool(
        {"/bin/sh", "-c", R"("$0" -dumpversion && "$0" -print-file-name=libasan.so)", toolchain.hostCompiler},
        stop);
    if (outcome.exitStatus != 0) return "does not run with only its own directories";
    std::istringstream lines(outcome.standardOutput);
    std::string version;
    std::string library;
    std::getline(std::getline(lines, version), library);
    const int maxVersion =
        readHeaderNumber(toolchain.toolkit.includeDirectory / "crt/host_config.h", "#if __GNUC__ > ");
    if (maxVersion != 0 && std::strtol(version.c_str(), nullptr, 10) > maxVersion)
        return formatText("is GCC {}, and nvcc accepts at most GCC {}", version, maxVersion);
    std::error_code error;
    toolchain.libraryDirectory = std::filesystem::canonical(library, error).parent_path();
    return error || !library.starts_with('/') ? "has no libasan" : "";
}

}  // namespace

CudaToolkit findCudaToolkit() {
    std::vector<std::filesystem::path> roots = getToolkitRoots();
    std::error_code error;
    for (const std::filesystem::path& nvcc : findExecutables("nvcc"))
        roots.push_back(std::filesystem::canonical(nvcc, error).parent_path().parent_path());
    for (const std::filesystem::path& root : getLoaderToolkitRoots()) roots.push_back(root);
    for (const std::filesystem::path& candidate : roots) {
        const std::filesystem::path root = std::filesystem::canonical(candidate, error);
        if (error || access((root / "bin/nvcc").c_str(), X_OK) != 0 ||
            access((root / "nvvm/bin/cicc").c_str(), X_OK) != 0)
            continue;
        for (const char* include : {"include", "targets/x86_64-linux/include"}) {
            if (readHeaderNumber(root / include / "cuda_runtime_api.h", "#define CUDART_VERSION") / 1000 ==
                13)
                return {root, root / include};
        }
    }
    throw InputError(
        formatText("A whole program needs the nvcc of CUDA 13, which was not found. Install it with: {}",
                   getToolkitInstallCommand()));
}

std::vector<std::filesystem::path> listToolDirectories(const std::filesystem::path& prefix) {
    std::vector<std::filesystem::path> directories;
    for (const char* name :
         {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"})
        directories.push_back(prefix / name);
    return directories;
}

std::string getToolchainFingerprint(const CudaToolkit& toolkit) {
    std::vector<std::filesystem::path> files = listHostCompilers();
    files.insert(files.end(),
                 {toolkit.root / "bin/nvcc", toolkit.root / "bin/ptxas", toolkit.root / "nvvm/bin/cicc",
                  toolkit.includeDirectory / "cuda_runtime_api.h"});
    std::string fingerprint;
    for (const std::filesystem::path& file : files) {
        struct stat status{};
        stat(file.c_str(), &status);
        fingerprint += formatText("{} {} {}\n", file.string(), status.st_size, status.st_mtime);
    }
    return fingerprint;
}

Toolchain selectToolchain(const CudaToolkit& toolkit, bool isSandboxDisabled, const std::stop_token& stop) {
    std::string rejections;
    for (const std::filesystem::path& compiler : listHostCompilers()) {
        Toolchain toolchain{toolkit, compiler, {}, listToolDirectories(toolkit.root)};
        for (const std::filesystem::path& directory :
             listToolDirectories(compiler.parent_path().parent_path()))
            toolchain.toolDirectories.push_back(directory);
        const std::string reason = probeHostCompiler(toolchain, isSandboxDisabled, stop);
        if (reason.empty()) return toolchain;
        rejections += formatText(" {} {}.", compiler.string(), reason);
    }
    throw InputError(
        formatText("A whole program needs a g++ that nvcc accepts and that has libasan, and none was "
                   "found.{} Install the "
                   "package g++, or pass --mode kernel, which runs one kernel without host code.",
                   rejections));
}

}  // namespace launchscope::builder
