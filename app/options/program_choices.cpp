#include "options/program_choices.h"

#include "files/header_reader.h"
#include "files/kernel_loader.h"
#include "files/program_loader.h"
#include "options/file_options.h"

namespace launchscope {
namespace {

constexpr uint64_t kMaxTimeoutSeconds = 86'400;

using OptionUses = std::initializer_list<std::pair<std::string_view, bool>>;

/// Returns the name of the first option that is used, or an empty string.
std::string_view findUsedOption(OptionUses uses) {
    const auto found = std::ranges::find_if(uses, [](const auto& use) { return use.second; });
    return found == uses.end() ? "" : found->first;
}

std::string_view findKernelOnlyOption(const Request& request, bool useBoundarySizes) {
    const KernelFile& file = *request.file;
    return findUsedOption({{"--kernel", !file.kernel.empty()},
                           {"--n", request.n.has_value()},
                           {"--shared", file.sharedBytes.has_value()},
                           {"--arg or --fill", !file.arguments.empty()},
                           {"--input", !request.inputs.empty()},
                           {"--expect", request.expected != nullptr},
                           {"--awkward", useBoundarySizes},
                           {"--streams", request.streams.has_value()},
                           {"--segment", request.segment.has_value()},
                           {"--memory", request.memory.has_value()},
                           {"--order", request.order.has_value()},
                           {"--work", request.work.has_value()}});
}

/// Returns why `request` runs in kernel mode, as a clause, or an empty string if it runs as a program.
std::string findKernelModeReason(const Request& request, const ProgramChoices& choices,
                                 bool useBoundarySizes) {
    if (!request.file) return formatText("\"{}\" is not a source file", request.workload);
    if (choices.mode == RunMode::Kernel) return "--mode is kernel";
    if (const std::string_view option = findKernelOnlyOption(request, useBoundarySizes); !option.empty())
        return formatText("{} selects kernel mode", option);
    if (choices.mode == RunMode::Program) return "";
    if (request.grid || request.block) return "--grid and --block select kernel mode without --mode program";
    const bool hasMainFunction =
        definesMain(*request.file) ||
        std::ranges::any_of(loadOtherSources(*request.file, choices.otherSourcePaths), definesMain);
    return hasMainFunction ? "" : "no source defines main";
}

uint64_t parseTimeout(const std::string& text) {
    const uint64_t seconds = parseCount(text);
    if (seconds == 0 || seconds > kMaxTimeoutSeconds)
        throw InputError(formatText("{} is not in the range 1 to {}.", text, kMaxTimeoutSeconds));
    return seconds;
}

}  // namespace

Option makeOtherSourcesOption(ProgramChoices& choices) {
    return {.name = "sources",
            .valueName = "MORE.cu",
            .help = "The program's other sources: .cu, .cpp, .cc, .cxx or .c",
            .read = [&choices](const std::string& path) { choices.otherSourcePaths.push_back(path); },
            .isVariadic = true};
}

Option makeLaunchOption(std::optional<uint64_t>& selectedLaunch) {
    return makeValueOption(
        "--launch", "K", "The program's launch to report, counted from 0; the first with an error by default",
        selectedLaunch, parseCount);
}

void addProgramOptions(Command& command, ProgramChoices& choices) {
    command.options.insert(
        command.options.end(),
        {
            makeEnumOption<RunMode>("--mode", "Run the whole program, or one kernel and no host code",
                                    choices.mode),
            makeValueOption("--stdin", "FILE", "The program's standard input, or - for this command's own",
                            choices.standardInput, loadStandardInput),
            makeFlagOption("--no-sandbox",
                           "Compile and run host code without a sandbox, with your permissions",
                           choices.isSandboxDisabled),
            makeValueOption("--timeout", "SECONDS", "The limit on the time in host code; 60 by default",
                            choices.timeoutSeconds, parseTimeout),
            {kTrailingArguments, "ARGUMENTS", "The program's arguments",
             [&choices](const std::string& text) { choices.arguments.push_back(text); }},
        });
}

void addSourceOptions(Command& command, SourceChoices& choices) {
    using Text = const std::string&;
    command.options.push_back({"-D", "NAME=VALUE", "Define a macro; repeatable",
                               [&choices](Text text) { choices.defines.push_back(text); }});
    command.options.push_back(
        {"-I", "DIR", "Search this directory for headers, and allow reading it; repeatable",
         [&choices](Text text) { choices.includeDirectories.push_back(parseIncludeDirectory(text)); }});
    addProgramOptions(command, choices.program);
}

KernelFile loadFirstSource(const std::string& path, const SourceChoices& choices) {
    KernelFile file = loadKernelFile(path, choices.includeDirectories);
    file.defines = choices.defines;
    if (!file.defines.empty()) readHeaders(file);
    return file;
}

ProgramOptions loadProgram(const KernelFile& firstSource, const ProgramChoices& choices) {
    ProgramOptions program{.otherSources = loadOtherSources(firstSource, choices.otherSourcePaths),
                           .standardInput = choices.standardInput,
                           .isSandboxDisabled = choices.isSandboxDisabled,
                           .timeoutSeconds = choices.timeoutSeconds,
                           .selectedLaunch = choices.selectedLaunch};
    setProgramInputs(program, firstSource, choices.arguments);
    return program;
}

void applyProgramChoices(Request& request, const ProgramChoices& choices, bool useBoundarySizes) {
    const std::string reason = findKernelModeReason(request, choices, useBoundarySizes);
    if (reason.empty()) {
        request.program = loadProgram(*request.file, choices);
        return;
    }
    const std::string_view option = findUsedOption({{"--mode program", choices.mode == RunMode::Program},
                                                    {"A second source", !choices.otherSourcePaths.empty()},
                                                    {"An argument after --", !choices.arguments.empty()},
                                                    {"--stdin", choices.standardInput != nullptr},
                                                    {"--launch", choices.selectedLaunch.has_value()}});
    if (!option.empty()) throw InputError(formatText("{} needs a whole program, but {}.", option, reason));
}

}  // namespace launchscope
