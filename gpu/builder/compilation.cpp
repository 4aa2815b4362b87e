#include "builder/compilation.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "builder/build_log.h"
#include "builder/embedded_files.h"
#include "builder/line_table.h"
#include "builder/runtime_library.h"
#include "builder/sandbox.h"
#include "support/host.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr size_t kMaxParallelCompilerCount = 4;

bool containsAnyText(const SourceTree& tree, std::initializer_list<std::string_view> texts) {
    return std::ranges::any_of(texts, [&](std::string_view text) { return tree.containsText(text); });
}

bool usesOpenMp(const SourceTree& tree) {
    return containsAnyText(tree, {"pragma omp", "<omp.h>", "\"omp.h\""});
}

class Compilation {
public:
    Compilation(const SourceTree& tree, const Toolchain& toolchain, bool isSandboxDisabled,
                std::stop_token stop)
        : tree_(tree),
          toolchain_(toolchain),
          stop_(std::move(stop)),
          sandbox_(isSandboxDisabled, toolchain.toolDirectories),
          sourcePaths_{sandbox_.getInnerWorkingDirectory(), tree.sources} {
        for (const std::string& path : tree.paths) sourcePaths_.paths.push_back(getInnerPath(path));
        for (size_t index = 0; index < tree.units.size(); ++index)
            objects_.push_back(formatText("unit{}.o", index));
        for (const auto& [path, text] : tree.files) writeInput(path, text);
        for (const EmbeddedFile& file : getEmbeddedFiles()) writeInput(file.path, file.text);
        writeInput("macros.h", tree.macroDefinitions);
    }

    void compileUnits() {
        std::vector<ProgramOutcome> outcomes(tree_.units.size());
        std::atomic<size_t> nextIndex = 0;
        const auto compileRemainingUnits = [&] {
            for (size_t index = nextIndex++; index < outcomes.size(); index = nextIndex++)
                outcomes[index] = compileUnit(index);
        };
        std::vector<std::future<void>> workers(
            std::min({outcomes.size(), kMaxParallelCompilerCount, static_cast<size_t>(getCpuThreadCount())}));
        for (std::future<void>& worker : workers)
            worker = std::async(std::launch::async, compileRemainingUnits);
        for (std::future<void>& worker : workers) worker.get();
        for (const ProgramOutcome& outcome : outcomes) addDiagnostics(outcome);
        throwIfFailed("does not compile");
    }

    CompiledProgram linkProgram(const std::string& runtimeObject) {
        std::vector<std::string> command{"nm", "--undefined-only", "--portability"};
        command.insert(command.end(), objects_.begin(), objects_.end());
        writeInput("stubs.cpp", generateForwardingStubs(runBinaryUtility(command)));
        writeInput("runtime.o", runtimeObject);
        command = {toolchain_.hostCompiler, "-no-pie", "-pthread", "-o", "program"};
        // The stubs are compiled here too, and must not get redzones.
        command.insert(command.end(),
                       {"-fsanitize=address", "--param=asan-stack=0", "--param=asan-globals=0",
                        "--param=asan-instrument-reads=0", "--param=asan-instrument-writes=0"});
        command.insert(command.end(), objects_.begin(), objects_.end());
        command.insert(command.end(), {"runtime.o", "stubs.cpp", "-ldl", "-lrt", "-Xlinker",
                                       "-rpath=" + toolchain_.libraryDirectory.string()});
        if (usesOpenMp(tree_)) command.emplace_back("-fopenmp");
        for (const std::string& option : listWrapOptions()) command.push_back(option);
        addDiagnostics(sandbox_.runTool(command, stop_));
        throwIfFailed("does not link");
        const std::string dump = runBinaryUtility({"readelf", "--wide", "--debug-dump=rawline", "program"});
        return {readRegularFile(sandbox_.getWorkingDirectory() / "program").value_or(""),
                sourcePaths_.buildDirectory, parseLineTable(dump, sourcePaths_.paths), diagnostics_};
    }

private:
    std::string getInnerPath(const std::string& path) const {
        return sourcePaths_.buildDirectory + "/" + path;
    }

    void writeInput(std::string_view path, std::string_view bytes) const {
        writeFile(sandbox_.getWorkingDirectory() / path, bytes);
    }

    ProgramOutcome compileUnit(size_t index) const {
        const CompilationUnit& unit = tree_.units[index];
        std::vector<std::string> command = listCompileOptions(tree_, unit, sourcePaths_.buildDirectory);
        command.insert(command.begin(),
                       {toolchain_.toolkit.root / "bin/nvcc", "-ccbin", toolchain_.hostCompiler});
        command.insert(command.end(), {"-c", getInnerPath(unit.path), "-o", objects_[index]});
        return sandbox_.runTool(command, stop_);
    }

    /// Returns the standard output of one of the binutils.
    std::string runBinaryUtility(std::vector<std::string> command) const {
        command.insert(command.begin(), "/usr/bin/env");
        ProgramOutcome outcome = sandbox_.runTool(command, stop_);
        if (outcome.exitStatus == 0) return std::move(outcome.standardOutput);
        throw InputError(formatText("{}, from the package binutils, exited with status {}.\n{}", command[1],
                                    outcome.exitStatus, outcome.standardError));
    }

    void addDiagnostics(const ProgramOutcome& outcome) {
        for (const Diagnostic& diagnostic : parseBuildLog(outcome.standardError + outcome.standardOutput,
                                                          outcome.exitStatus != 0, sourcePaths_)) {
            if (std::ranges::count(diagnostics_, diagnostic) == 0) diagnostics_.push_back(diagnostic);
        }
    }

    void throwIfFailed(std::string_view predicate) const {
        if (std::ranges::count(diagnostics_, Severity::Error, &Diagnostic::severity) != 0)
            throw makeBuildError(tree_.sources[0].name, predicate, diagnostics_);
    }

    const SourceTree& tree_;
    const Toolchain& toolchain_;
    std::stop_token stop_;
    Sandbox sandbox_;
    SourcePaths sourcePaths_;
    std::vector<std::string> objects_;
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace

std::vector<std::string> listCompileOptions(const SourceTree& tree, const CompilationUnit& unit,
                                            const std::string& buildDirectory) {
    std::vector<std::string> options{"-x", unit.language, "-arch=compute_75", "-code=compute_75",
                                     "-lineinfo"};
    options.insert(options.end(), {"-g", "-O0", "--no-compress", "-cudart=none", "-cudadevrt=none",
                                   "--extended-lambda", "--expt-relaxed-constexpr"});
    options.insert(options.end(), {"-isystem", buildDirectory + "/include"});
    const std::string directory = std::filesystem::path(buildDirectory + "/" + unit.path).parent_path();
    // AddressSanitizer only provides the bounds of host arrays, so loads and stores run at full speed.
    std::vector<std::string> hostOptions{"-fsanitize=address",
                                         "-fsanitize-recover=address",
                                         "--param=asan-instrument-reads=0",
                                         "--param=asan-instrument-writes=0",
                                         "-fno-sanitize-address-use-after-scope",
                                         "-pthread",
                                         "-gdwarf-4",
                                         "-iquote" + directory,
                                         "-idirafter" + directory,
                                         "-fmacro-prefix-map=" + directory + "/=",
                                         "-imacros" + buildDirectory + "/macros.h"};
    if (usesOpenMp(tree)) hostOptions.emplace_back("-fopenmp");
    options.insert(options.end(), {"-Xcompiler", joinValues(hostOptions, ",")});
    if (!unit.mentionsCuda) return options;
    if (containsAnyText(tree,
                        {"cudaThreadSynchronize", "cudaThreadExit", "cudaMemPrefetchAsync", "cudaMemAdvise"}))
        options.insert(options.end(), {"-include", "launchscope_removed_functions.h"});
    if (containsAnyText(tree, {"clockRate", "memoryClockRate", "deviceOverlap", "kernelExecTimeoutEnabled",
                               "computeMode"}))
        options.insert(options.end(), {"-include", "launchscope_removed_properties.h"});
    return options;
}

CompiledProgram compileProgram(const SourceTree& tree, const Toolchain& toolchain, bool isSandboxDisabled,
                               const TaskControl& control) {
    control.progress("Compiling", 0);
    Compilation compilation(tree, toolchain, isSandboxDisabled, control.stop);
    std::future<std::string> runtimeObject = std::async(
        std::launch::async, [&] { return getRuntimeObject(toolchain, isSandboxDisabled, control.stop); });
    compilation.compileUnits();
    control.progress("Compiling", 0.9);
    return compilation.linkProgram(runtimeObject.get());
}

}  // namespace launchscope::builder
