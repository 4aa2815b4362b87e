#include "builder/program_process.h"

#include <algorithm>
#include <map>

#include "builder/sandbox.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {

struct ProgramProcess::State {
    State(bool isSandboxDisabled, const BuiltProgram& program)
        : sandbox(isSandboxDisabled, program.libraryDirectories) {}

    Sandbox sandbox;
    std::map<std::string, ProgramFilePtr> inputFiles;  ///< By normalised name.
    std::optional<LimitedProcess> process;
};

ProgramProcess::ProgramProcess(const BuiltProgram& program, const ProgramOptions& options,
                               std::span<const int> descriptors)
    : state_(std::make_unique<State>(options.isSandboxDisabled, program)) {
    Sandbox& sandbox = state_->sandbox;
    for (const ProgramFilePtr& file : options.inputFiles) {
        if (!isContainedPath(file->name)) {
            throw InputError(
                formatText("The name of the input file \"{}\" must be a relative path without \"..\".",
                           file->name.c_str()));
        }
        const std::filesystem::path name = std::filesystem::path(file->name).lexically_normal();
        writeFile(sandbox.getWorkingDirectory() / name, file->bytes);
        state_->inputFiles[name] = file;
    }
    const std::filesystem::path standardInput = sandbox.getScratchDirectory() / "stdin";
    writeFile(standardInput, options.standardInput ? std::string_view(options.standardInput->bytes) : "");

    std::vector<std::string> arguments{sandbox.addExecutable(program.executable)};
    arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
    SpawnOptions spawnOptions = sandbox.makeSpawnOptions(arguments);
    spawnOptions.descriptors.assign(descriptors.begin(), descriptors.end());
    state_->process.emplace(std::move(spawnOptions), standardInput, sandbox.getScratchDirectory(),
                            ProcessLimits{.timeoutSeconds = options.timeoutSeconds});
}

ProgramProcess::~ProgramProcess() = default;

bool ProgramProcess::waitUntilReadable(int descriptor, const std::stop_token& stop) {
    return state_->process->waitUntilReadable(descriptor, stop);
}

ProgramOutcome ProgramProcess::finish(bool shouldKill, const std::stop_token& stop) {
    ProgramOutcome outcome = state_->process->finish(shouldKill, stop);
    // The files of a program that exceeded a limit may exceed the limits on their size and number.
    const ProcessLimits limits;
    uint64_t freeBytes = limits.writtenBytes;
    for (const auto& [name, file] : state_->inputFiles) freeBytes += file->bytes.size();
    visitDirectoryTree(state_->sandbox.getWorkingDirectory(), [&](const DirectoryEntry& entry) {
        if (!S_ISREG(entry.status.st_mode) || std::cmp_greater(entry.status.st_size, freeBytes)) return true;
        freeBytes -= entry.status.st_size;
        std::optional<std::string> bytes = readRegularFile(entry.name, entry.directory);
        const auto input = state_->inputFiles.find(entry.relativePath);
        if (bytes && (input == state_->inputFiles.end() || input->second->bytes != *bytes))
            outcome.outputFiles.push_back(
                std::make_shared<ProgramFile>(entry.relativePath, std::move(*bytes)));
        return outcome.outputFiles.size() < limits.fileCount;
    });
    std::ranges::sort(outcome.outputFiles, {}, &ProgramFile::name);
    return outcome;
}

}  // namespace launchscope::builder
