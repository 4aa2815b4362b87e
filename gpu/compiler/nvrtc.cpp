#include "compiler/nvrtc.h"

#include <algorithm>
#include <memory>
#include <regex>

#include <nvrtc.h>

#include "compiler/file_access.h"
#include "compiler/toolkit.h"
#include "support/shared_library.h"
#include "support/text.h"

namespace launchscope::compile {
namespace {

struct Nvrtc {
    SharedLibrary library{kNvrtcFile, getToolkitDirectories()};
    LAUNCHSCOPE_IMPORT(nvrtcAddNameExpression);
    LAUNCHSCOPE_IMPORT(nvrtcCompileProgram);
    LAUNCHSCOPE_IMPORT(nvrtcCreateProgram);
    LAUNCHSCOPE_IMPORT(nvrtcDestroyProgram);
    LAUNCHSCOPE_IMPORT(nvrtcGetErrorString);
    LAUNCHSCOPE_IMPORT(nvrtcGetLoweredName);
    LAUNCHSCOPE_IMPORT(nvrtcGetNumSupportedArchs);
    LAUNCHSCOPE_IMPORT(nvrtcGetPTX);
    LAUNCHSCOPE_IMPORT(nvrtcGetPTXSize);
    LAUNCHSCOPE_IMPORT(nvrtcGetProgramLog);
    LAUNCHSCOPE_IMPORT(nvrtcGetProgramLogSize);
    LAUNCHSCOPE_IMPORT(nvrtcGetSupportedArchs);
    LAUNCHSCOPE_IMPORT(nvrtcVersion);

    std::filesystem::path directory = std::filesystem::absolute(library.getDirectory("nvrtcVersion"));

    /// NVRTC loads this library by file name only. Outside the system's search path, that succeeds only if it
    /// is already loaded.
    SharedLibrary builtins{getBuiltinsFileName(), {directory}};

    std::string getBuiltinsFileName() const {
        int major = 0;
        int minor = 0;
        nvrtcVersion(&major, &minor);
        return formatText(kNvrtcBuiltinsFile, major, minor);
    }
};

const Nvrtc& getNvrtc() try {
    static const Nvrtc api;
    return api;
} catch (const LibraryUnusable& unusable) {
    throw InputError(formatText("Compiling a kernel needs NVRTC from CUDA 13, but {}.", unusable.what()));
} catch (const LibraryMissing& missing) {
    throw InputError(
        formatText("Compiling a kernel needs NVRTC from CUDA 13, but {}. This command adds it:\n{}",
                   missing.what(), getToolkitInstallCommand()));
}

void checkNvrtc(nvrtcResult result) {
    if (result != NVRTC_SUCCESS)
        throw CompileError(formatText("NVRTC failed: {}.", getNvrtc().nvrtcGetErrorString(result)));
}

class Program {
public:
    Program(const Source& source, std::vector<const char*> options) {
        std::vector<const char*> names;
        std::vector<const char*> texts;
        for (const auto& [name, text] : source.headers) {
            names.push_back(name.c_str());
            texts.push_back(text.c_str());
        }
        nvrtcProgram created = nullptr;
        checkNvrtc(getNvrtc().nvrtcCreateProgram(&created, source.text.c_str(), source.fileName.c_str(),
                                                 static_cast<int>(names.size()), texts.data(), names.data()));
        handle_.reset(created);
        for (const std::string& kernel : source.kernels)
            checkNvrtc(getNvrtc().nvrtcAddNameExpression(created, kernel.c_str()));
        for (const std::string& option : source.options) options.push_back(option.c_str());
        // NVRTC's cache loads the driver, and a cached result has no log to read the registers from.
        options.push_back("--no-cache");
        const nvrtcResult result =
            getNvrtc().nvrtcCompileProgram(created, static_cast<int>(options.size()), options.data());
        if (result != NVRTC_SUCCESS && !getLog().empty()) throw CompileError(getLog());
        checkNvrtc(result);
    }

    std::string getLog() const {
        return readText(getNvrtc().nvrtcGetProgramLogSize, getNvrtc().nvrtcGetProgramLog);
    }
    std::string getPtx() const { return readText(getNvrtc().nvrtcGetPTXSize, getNvrtc().nvrtcGetPTX); }

    std::string getEntryName(const std::string& kernel) const {
        const char* mangled = nullptr;
        checkNvrtc(getNvrtc().nvrtcGetLoweredName(handle_.get(), kernel.c_str(), &mangled));
        return mangled;
    }

private:
    struct ProgramDeleter {
        void operator()(nvrtcProgram program) const noexcept { destroyProgram(&program); }

        decltype(&::nvrtcDestroyProgram) destroyProgram;
    };

    std::string readText(nvrtcResult (*getSize)(nvrtcProgram, size_t*),
                         nvrtcResult (*getText)(nvrtcProgram, char*)) const {
        size_t sizeWithNull = 0;
        checkNvrtc(getSize(handle_.get(), &sizeWithNull));
        std::string text(sizeWithNull, '\0');
        checkNvrtc(getText(handle_.get(), text.data()));
        if (!text.empty()) text.pop_back();
        return text;
    }

    std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDeleter> handle_{
        nullptr, {getNvrtc().nvrtcDestroyProgram}};
};

/// Removes the directories from the .file directives. NVRTC writes full paths, which would end up in the
/// executable and in recordings.
std::string stripSourceDirectories(std::string ptx) {
    for (size_t offset = 0; (offset = ptx.find("\n\t.file\t", offset)) != std::string::npos;) {
        offset = ptx.find('"', offset) + 1;
        const size_t slash = ptx.rfind('/', ptx.find('\n', offset));
        if (slash != std::string::npos && slash >= offset) ptx.erase(offset, slash + 1 - offset);
    }
    return ptx;
}

}  // namespace

void loadNvrtc() {
    getNvrtc();
}

Ptx compileToPtx(const Source& source) {
    const Program program(source, {"--gpu-architecture=compute_75", "--generate-line-info"});
    Ptx ptx{.text = stripSourceDirectories(program.getPtx()), .log = program.getLog()};
    for (const std::string& kernel : source.kernels) ptx.entries.push_back(program.getEntryName(kernel));
    return ptx;
}

KernelResources queryKernelResources(const Source& source, int architecture) {
    const std::string target = formatText("--gpu-architecture=sm_{}", architecture);
    // Every GPU runs the PTX for compute capability 7.5, so select the same preprocessor branches.
    Source adjustedSource = source;
    adjustedSource.text.insert(0, "#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ 750\n#line 1\n");
    const Program program(adjustedSource, {target.c_str(), "--ptxas-options=--verbose"});
    const std::string log = program.getLog();
    const size_t start =
        log.find(formatText("entry function '{}'", program.getEntryName(source.kernels.at(0))));
    const std::string report = start == std::string::npos ? "" : log.substr(start);

    static const std::regex kUsagePattern(R"(Used (\d+) registers(?:[^\n]* (\d+) bytes smem)?)");
    std::smatch usage;
    if (!std::regex_search(report, usage, kUsagePattern))
        throw CompileError("NVRTC did not report the kernel's registers.");
    return {.registers = std::stoi(usage[1]), .sharedBytes = usage[2].matched ? std::stoi(usage[2]) : 0};
}

std::vector<std::string> getToolkitIncludeOptions() {
    const std::string headers = (getNvrtc().directory / "../include").string();
    return {"-I" + headers, "-I" + headers + "/cccl"};
}

std::filesystem::path getNvrtcDirectory() {
    return getNvrtc().directory;
}

bool isToolkitHeader(const std::string& name) try {
    std::error_code ignored;
    return isSafeHeaderName(name) &&
           std::ranges::any_of(getToolkitIncludeOptions(), [&](const std::string& option) {
               return std::filesystem::is_regular_file(std::filesystem::path(option.substr(2)) / name,
                                                       ignored);
           });
} catch (const InputError&) {
    return false;
}

std::vector<int> getSupportedArchitectures() {
    int count = 0;
    checkNvrtc(getNvrtc().nvrtcGetNumSupportedArchs(&count));
    std::vector<int> architectures(count);
    checkNvrtc(getNvrtc().nvrtcGetSupportedArchs(architectures.data()));
    return architectures;
}

}  // namespace launchscope::compile
