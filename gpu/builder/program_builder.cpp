#include "builder/program_builder.h"

#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "builder/compilation.h"
#include "builder/content_hash.h"
#include "builder/disk_cache.h"
#include "builder/embedded_files.h"
#include "builder/sandbox.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

/// Increase it when the link command, the stubs or the format of an entry changes.
constexpr const char* kCacheFormatVersion = "1";
constexpr const char* kExecutableName = "program";
constexpr const char* kMetadataName = "metadata";

std::string computeProgramKey(const SourceTree& tree, const CudaToolkit& toolkit, bool isSandboxDisabled) {
    // A compiler outside the sandbox can read any file, so its results are kept apart.
    std::vector<std::string> parts{kCacheFormatVersion, getToolchainFingerprint(toolkit),
                                   isSandboxDisabled ? "direct" : "sandbox", tree.macroDefinitions};
    for (const EmbeddedFile& file : getEmbeddedFiles()) parts.emplace_back(file.text);
    for (size_t index = 0; index < tree.paths.size(); ++index)
        parts.insert(parts.end(),
                     {tree.sources[index].name, tree.paths[index], tree.files.at(tree.paths[index])});
    for (const CompilationUnit& unit : tree.units)
        parts.push_back(joinValues(listCompileOptions(tree, unit, ""), " "));
    return hashParts(parts);
}

std::string formatMetadata(const CompiledProgram& program, const Toolchain& toolchain) {
    std::ostringstream text;
    text << std::quoted(program.buildDirectory) << ' ' << toolchain.libraryDirectory << ' '
         << program.executableBytes.size() << '\n';
    for (const Diagnostic& warning : program.warnings)
        text << "warning " << warning.line << ' ' << std::quoted(warning.message) << '\n';
    for (const LineTableEntry& entry : program.lineTable)
        printText(text, "line {} {} {}\n", entry.address, entry.location.file, entry.location.line);
    return text.str() + "end\n";
}

/// Returns nothing if the entry is missing or truncated.
std::optional<BuiltProgram> loadProgram(const DiskCache& cache, const std::string& key,
                                        const SourceTree& tree) {
    std::istringstream text(cache.readFile(key, kMetadataName).value_or(""));
    BuiltProgram program{cache.getPath(key, kExecutableName), tree.sources, {}, {}, tree.warnings};
    std::string buildDirectory;
    uint64_t executableBytes = 0;
    text >> std::quoted(buildDirectory) >> program.libraryDirectories.emplace_back() >> executableBytes;
    std::error_code ignored;
    if (std::filesystem::file_size(program.executable, ignored) != executableBytes) return std::nullopt;
    for (const std::string& path : tree.paths)
        program.sourcePaths.push_back(formatText("{}/{}", buildDirectory, path));
    for (std::string kind; text >> kind;) {
        if (kind == "end") return program;
        if (kind == "warning") {
            Diagnostic& warning = program.warnings.emplace_back(0, Severity::Warning);
            text >> warning.line >> std::quoted(warning.message);
        } else {
            LineTableEntry& entry = program.lineTable.emplace_back();
            text >> entry.address >> entry.location.file >> entry.location.line;
            if (entry.location.file >= tree.sources.size()) break;
        }
    }
    return std::nullopt;
}

/// Reads "Used 12 registers, used 1 barriers, 1024 bytes smem".
std::optional<KernelResources> parseAssemblerLog(const std::string& log) {
    const size_t offset = log.find(": Used ");
    if (offset == std::string::npos) return std::nullopt;
    std::istringstream words(log.substr(offset, log.find('\n', offset) - offset));
    KernelResources resources;
    int number = 0;
    for (std::string word; words >> word;) {
        if (word[0] >= '0' && word[0] <= '9')
            number = static_cast<int>(std::strtol(word.c_str(), nullptr, 10));
        if (word.starts_with("register")) resources.registers = number;
        if (word.starts_with("smem")) resources.sharedBytes = number;
    }
    return resources;
}

}  // namespace

BuiltProgram buildProgram(const Request& request, const TaskControl& control) {
    throwIfStopped(control.stop);
    const SourceTree tree = makeSourceTree(request);
    const bool isSandboxDisabled = request.program->isSandboxDisabled;
    const CudaToolkit toolkit = findCudaToolkit();
    const DiskCache cache;
    const std::string key = computeProgramKey(tree, toolkit, isSandboxDisabled);
    if (std::optional<BuiltProgram> program = loadProgram(cache, key, tree)) return std::move(*program);

    const Toolchain toolchain = selectToolchain(toolkit, isSandboxDisabled, control.stop);
    const CompiledProgram compiled = compileProgram(tree, toolchain, isSandboxDisabled, control);
    for (int attempt = 0; attempt < 2; ++attempt) {
        cache.storeEntry(key, {{kExecutableName, compiled.executableBytes},
                               {kMetadataName, formatMetadata(compiled, toolchain)}});
        if (std::optional<BuiltProgram> program = loadProgram(cache, key, tree)) return std::move(*program);
        cache.removeEntry(key);  // A damaged entry was in the way.
    }
    throw InputError(
        formatText("The program could not be stored as {}.", cache.getPath(key, kExecutableName).string()));
}

std::optional<KernelResources> queryResources(const Request& request, const std::string& ptx,
                                              const std::string& entry, int architecture,
                                              const std::stop_token& stop) try {
    const CudaToolkit toolkit = findCudaToolkit();
    const std::vector<std::string> command{toolkit.root / "bin/ptxas", "--verbose",
                                           formatText("--gpu-name=sm_{}", architecture), "--entry=" + entry,
                                           "kernel.ptx"};
    const DiskCache cache;
    const std::string key =
        hashParts(std::array{getToolchainFingerprint(toolkit), joinValues(command, " "), ptx});
    if (const std::optional<std::string> log = cache.readFile(key, "log")) return parseAssemblerLog(*log);
    const Sandbox sandbox(request.program && request.program->isSandboxDisabled,
                          listToolDirectories(toolkit.root));
    writeFile(sandbox.getWorkingDirectory() / "kernel.ptx", ptx);
    const ProgramOutcome outcome = sandbox.runTool(command, stop);
    if (outcome.exitStatus != 0) return std::nullopt;
    const std::string log = outcome.standardError + outcome.standardOutput;
    cache.storeEntry(key, {{"log", log}});
    return parseAssemblerLog(log);
} catch (const InputError&) {
    return std::nullopt;
}

}  // namespace launchscope::builder
