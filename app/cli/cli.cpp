#include "cli/cli.h"

#include <QThreadPool>
#include <csignal>
#include <ostream>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cli/checked_output.h"
#include "cli/commands.h"
#include "cli/manual.h"
#include "cli/parser.h"
#include "cli/program_json.h"
#include "cli/via_option.h"
#include "desktop/desktop.h"
#include "files/kernel_loader.h"
#include "files/recording_file.h"
#include "lessons/lesson.h"
#include "options/options.h"
#include "options/program_choices.h"
#include "support/host.h"
#include "support/text.h"

namespace launchscope {
namespace {

/// Limits Qt's global thread pool. Qt fills large images on it, and hangs if one of its threads cannot start.
void configurePaintThreadPool() {
    QThreadPool* pool = QThreadPool::globalInstance();
    if (pool == nullptr) return;  // An earlier QApplication destroyed it.
    pool->setMaxThreadCount(getCpuThreadCount());
    pool->setStackSize(1 << 20);
}

/// Reports bad options before the window opens.
void checkSourceChoices(const std::filesystem::path& file, const SourceChoices& sources) {
    Request request{.workload = file.string()};
    if (isSourceFile(file)) {
        request.file = loadFirstSource(file, sources);
    } else if (!sources.includeDirectories.empty() || !sources.defines.empty()) {
        throw InputError(
            formatText("{}: This option applies only to a .cu file.", sources.defines.empty() ? "-I" : "-D"));
    }
    applyProgramChoices(request, sources.program);
}

bool hasJsonOption(std::span<char* const> words) {
    const auto separator = std::ranges::find(words, std::string_view(kTrailingArguments));
    return std::find(words.begin(), separator, std::string_view("--json")) != separator;
}

int dispatchCommand(int argc, char** argv, std::ostream& out, std::ostream& errors) {
    Request initialRequest = getDefaultRequest();
    std::filesystem::path file;
    std::string via;
    SourceChoices sources;
    bool shouldPrintManual = false;
    const auto checkFile = [](const std::string& name) {
        if (isRecordingFile(name)) return name;
        if (isLessonFile(name)) {
            loadLesson(name);
            return name;
        }
        if (!isSourceFile(name))
            throw InputError(
                formatText("\"{}\" is neither a subcommand nor a .cu, .lscope or .lesson file.", name));
        loadKernelFile(name);
        return name;
    };
    Command window{
        "launchscope",
        "Shows what a CUDA launch really did. Without a subcommand, opens the window.",
        {makeValueOption("file", "FILE", "A .cu, .lscope or .lesson file to open in the window", file,
                         checkFile),
         makeOtherSourcesOption(sources.program), makeProfileOption(initialRequest), makeViaOption(via),
         makeFlagOption("--manual", "Print the manual page, in roff", shouldPrintManual)}};
    addSourceOptions(window, sources);
    const std::vector<Command> subcommands{makeRunCommand(),     makeCheckCommand(),   makeShowCommand(),
                                           makeSweepCommand(),   makeBestCommand(),    makeLessonCommand(),
                                           makeListCommand(),    makeDevicesCommand(), makeOccupancyCommand(),
                                           makeProfileCommand(), makeServeCommand()};
    const ParseResult parsed = parseCommandLine(argc, argv, window, subcommands, out, errors);
    if (parsed.status == kBadInput && hasJsonOption({argv, size_t(argc)}))
        writeJson(out, makeFailureJson({parsed.error}));
    if (parsed.status) return *parsed.status;
    if (shouldPrintManual) {
        writeManual(out, window, subcommands);
        return kNoErrorFound;
    }
    if (parsed.command != &window) return parsed.command->run(out, errors);
    checkSourceChoices(file, sources);
    return runWindow(argc, argv, initialRequest, file, via, sources);
}

/// Holds the report back until the command has succeeded, so that the output is always one JSON document.
int dispatchJsonCommand(int argc, char** argv, std::ostream& out, std::ostream& errors) {
    std::ostringstream report;
    int status = kBadInput;
    const auto failure = captureFailure([&] { status = dispatchCommand(argc, argv, report, errors); });
    if (failure) {
        errors << "launchscope: " << failure->text << '\n';
        writeJson(out, makeFailureJson(*failure));
    } else {
        out << report.view();
    }
    return status;
}

}  // namespace

int runCommandLine(int argc, char** argv, std::ostream& out, std::ostream& errors) try {
    configurePaintThreadPool();
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the file size limit then fails with EFBIG.
    CheckedOutput output(out);
    std::ostream checkedOut(&output);
    const auto dispatch = hasJsonOption({argv, size_t(argc)}) ? dispatchJsonCommand : dispatchCommand;
    const int status = dispatch(argc, argv, checkedOut, errors);
    output.finish();
    return status;
} catch (const std::bad_alloc&) {
    errors << "launchscope: There is not enough host memory to run this command.\n";
    return kBadInput;
} catch (const std::exception& error) {
    errors << "launchscope: " << error.what() << '\n';
    return kBadInput;
}

}  // namespace launchscope
