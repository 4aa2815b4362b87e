#include "builder/sandbox.h"

#include <cstdlib>
#include <mutex>
#include <sstream>

#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr const char* kInnerWorkingDirectory = "/launchscope/work";
constexpr const char* kInnerExecutable = "/launchscope/program";
constexpr uint64_t kToolTimeoutSeconds = 180;

void appendArguments(std::vector<std::string>& arguments, std::initializer_list<std::string> values) {
    arguments.insert(arguments.end(), values);
}

std::vector<std::string> makeIsolationArguments(const std::filesystem::path& bubblewrap) {
    std::vector<std::string> arguments{bubblewrap, "--unshare-all", "--die-with-parent", "--new-session"};
    appendArguments(arguments, {"--cap-drop", "ALL", "--hostname", "launchscope"});
    appendArguments(arguments, {"--proc", "/proc", "--dev", "/dev"});
    for (const char* path : {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives",
                             "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime"})
        appendArguments(arguments, {"--ro-bind-try", path, path});
    return arguments;
}

/// Returns the reason that `arguments` cannot run a command, or an empty string.
std::string probeBubblewrap(std::vector<std::string> arguments,
                            const std::filesystem::path& scratchDirectory) {
    arguments.emplace_back("/bin/true");
    const ProgramOutcome outcome =
        LimitedProcess({.arguments = std::move(arguments), .workingDirectory = "/"}, "/dev/null",
                       scratchDirectory, {.timeoutSeconds = 10})
            .finish(false, {});
    if (outcome.exitStatus == 0) return "";
    return formatText("bubblewrap exited with status {} ({})", outcome.exitStatus,
                      outcome.standardError.substr(0, outcome.standardError.find('\n')));
}

[[noreturn]] void throwSandboxUnavailable(const std::string& cause) {
    throw InputError(formatText(
        "The program cannot run in a sandbox, because {}. If you trust its code, pass --no-sandbox to run it "
        "with your own permissions. Or pass --mode kernel, which runs one kernel without host code.",
        cause));
}

/// Probes each bubblewrap executable until it has worked once.
std::vector<std::string> getWorkingIsolationArguments(const std::filesystem::path& scratchDirectory) {
    const std::vector<std::filesystem::path> executables = findExecutables("bwrap");
    if (executables.empty()) throwSandboxUnavailable("bwrap is not in PATH (install the package bubblewrap)");
    static std::mutex mutex;
    static std::vector<std::string> workingArguments;
    const std::scoped_lock lock(mutex);
    if (!workingArguments.empty() && workingArguments[0] == executables[0].string()) return workingArguments;
    const std::vector<std::string> basicArguments = makeIsolationArguments(executables[0]);
    // This needs bubblewrap 0.8. It stops a program from mounting a file system that no limit covers.
    std::vector<std::string> strictArguments = basicArguments;
    appendArguments(strictArguments, {"--unshare-user", "--disable-userns"});
    if (probeBubblewrap(strictArguments, scratchDirectory).empty()) return workingArguments = strictArguments;
    if (const std::string cause = probeBubblewrap(basicArguments, scratchDirectory); !cause.empty())
        throwSandboxUnavailable(cause);
    return workingArguments = basicArguments;
}

}  // namespace

Sandbox::Sandbox(bool isDisabled, const std::vector<std::filesystem::path>& readOnlyPaths)
    : isDisabled_(isDisabled) {
    if (!isDisabled) wrapper_ = getWorkingIsolationArguments(scratch_.getPath());
    for (const auto& [name, innerPath] :
         {std::pair{"tmp", "/tmp"}, {"shm", "/dev/shm"}, {"work", kInnerWorkingDirectory}}) {
        mkdir((scratch_.getPath() / name).c_str(), S_IRWXU);
        appendArguments(wrapper_, {"--bind", scratch_.getPath() / name, innerPath});
    }
    for (const std::filesystem::path& path : readOnlyPaths) {
        if (path.filename() == "bin") searchPath_ += ":" + path.string();
        if (!path.string().starts_with("/usr/")) appendArguments(wrapper_, {"--ro-bind-try", path, path});
    }
}

std::filesystem::path Sandbox::getWorkingDirectory() const {
    return scratch_.getPath() / "work";
}

std::string Sandbox::getInnerWorkingDirectory() const {
    return isDisabled_ ? getWorkingDirectory().string() : kInnerWorkingDirectory;
}

std::string Sandbox::addExecutable(const std::filesystem::path& executable) {
    if (access(executable.c_str(), R_OK) != 0)
        throw InputError(formatText("The executable {} cannot be read.", executable.string()));
    if (!isDisabled_) {
        appendArguments(wrapper_, {"--ro-bind", executable, kInnerExecutable});
        return kInnerExecutable;
    }
    const std::filesystem::path copy = scratch_.getPath() / "program";
    writeFile(copy, readRegularFile(executable).value_or(""));
    chmod(copy.c_str(), S_IRUSR | S_IXUSR);
    return copy;
}

SpawnOptions Sandbox::makeSpawnOptions(const std::vector<std::string>& arguments) const {
    const std::string temporaryDirectory = isDisabled_ ? (scratch_.getPath() / "tmp").string() : "/tmp";
    SpawnOptions options{.environment = {"PATH=" + searchPath_, "LC_ALL=C", "TMPDIR=" + temporaryDirectory},
                         .workingDirectory = getWorkingDirectory()};
    if (!isDisabled_) {
        options.arguments = wrapper_;
        appendArguments(options.arguments, {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir",
                                            kInnerWorkingDirectory, "--"});
    }
    options.arguments.insert(options.arguments.end(), arguments.begin(), arguments.end());
    return options;
}

ProgramOutcome Sandbox::runTool(const std::vector<std::string>& arguments,
                                const std::stop_token& stop) const {
    const ProcessLimits limits{.subject = "The compiler",
                               .timeoutSeconds = kToolTimeoutSeconds,
                               .outputBytes = uint64_t{256} << 20,
                               .writtenBytes = uint64_t{2} << 30};
    ProgramOutcome outcome =
        LimitedProcess(makeSpawnOptions(arguments), "/dev/null", scratch_.getPath(), limits)
            .finish(false, stop);
    if (!outcome.exceededLimit.empty()) throw InputError(outcome.exceededLimit);
    return outcome;
}

std::vector<std::filesystem::path> findExecutables(const std::string& name) {
    const char* searchPath = std::getenv("PATH");
    std::istringstream directories(searchPath != nullptr ? searchPath : "/usr/bin:/bin");
    std::vector<std::filesystem::path> executables;
    for (std::string directory; std::getline(directories, directory, ':');) {
        const std::filesystem::path path = std::filesystem::path(directory) / name;
        if (path.is_absolute() && access(path.c_str(), X_OK) == 0) executables.push_back(path);
    }
    return executables;
}

}  // namespace launchscope::builder
