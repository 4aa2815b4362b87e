#include <algorithm>
#include <iostream>
#include <ostream>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/json_report.h"
#include "cli/performance_report.h"
#include "cli/progress_line.h"
#include "cli/sweep_report.h"
#include "cli/text_report.h"
#include "cli/via_option.h"
#include "desktop/export.h"
#include "files/data_file.h"
#include "files/program_loader.h"
#include "files/recording_file.h"
#include "files/request_files.h"
#include "files/run_files.h"
#include "metrics/program_summary.h"
#include "options/program_choices.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

void checkIndices(const Trace& trace, const std::vector<uint64_t>& indices) {
    for (const uint64_t index : indices) {
        if (trace.buffers.empty()) throw InputError("--index: the kernel has no buffer.");
        const TracedBuffer& output = trace.buffers[trace.output];
        if (index < output.values.size()) continue;
        throw InputError(formatText("--index: {} has {}, so there is no {}[{}].", output.name,
                                    formatCount(output.values.size(), "element"), output.name, index));
    }
}

ExitStatus reportRun(std::ostream& out, std::ostream& errors, const LaunchResult& result,
                     const OutputOptions& output) {
    if (result.trace) checkIndices(*result.trace, output.indices);
    for (const std::string& notice : result.notices) errors << "launchscope: " << notice << '\n';
    if (output.json) {
        Json json = toJson(result, output.indices);
        addPerformance(json, result, output.views.viewSettings);
        if (output.views.viewSettings.sweep) json["sweep"] = toJson(*output.views.viewSettings.sweep);
        writeJson(out, json);
    } else {
        writeReport(out, result, output);
        if (output.views.viewSettings.sweep) writeSweep(out << '\n', *output.views.viewSettings.sweep);
    }
    if (!output.exports.empty()) exportViews(result, output.exports, output.size, output.views.viewSettings);
    ExitStatus status = kNoErrorFound;
    for (const Finding& finding : result.findings) {
        if (finding.severity != Severity::Error) continue;
        if (finding.kind != FindingKind::Incomplete) return kErrorFound;
        status = kBadInput;  // A limit of launchscope's stopped the program, which may be correct.
    }
    return status;
}

struct RunOptions {
    Request request;
    ProgramChoices program;
    std::string keepDirectory;
    std::string via;
    std::string recording;  ///< Path of the recording, for `show` only.
    OutputOptions output;
    bool useBoundarySizes = false;
    std::string values;
    std::string csv;
    std::string chromeTrace;
    std::string save;
};

Paths listOutputPaths(const RunOptions& options) {
    Paths outputs = listExportPaths(options.output.exports);
    outputs.insert(outputs.end(), {options.save, options.values, options.csv, options.chromeTrace});
    return outputs;
}

void checkOutputs(const RunOptions& options, const Paths& inputs) {
    checkExports(options.output.exports, options.output.size);
    if (!options.values.empty()) checkOutputName(options.values);
    checkOutputPaths(listOutputPaths(options), inputs);
}

void keepOutputFiles(std::ostream& errors, const ProgramRun& run, const RunOptions& options) {
    if (!options.keepDirectory.empty()) {
        Paths protectedPaths = listInputPaths(options.request);
        protectedPaths.append_range(listOutputPaths(options));
        saveOutputFiles(run, options.keepDirectory, protectedPaths);
    } else if (!run.outputFiles.empty()) {
        errors << "launchscope: The files that the program wrote were not kept. Add --keep DIRECTORY.\n";
    }
}

std::string parseKeepDirectory(const std::string& text) {
    std::error_code ignored;
    if (text.empty() ||
        (std::filesystem::exists(text, ignored) && !std::filesystem::is_directory(text, ignored)))
        throw InputError(formatText("\"{}\" is not a directory.", text));
    return text;
}

/// Returns launch `index` of a recorded program, without running anything.
LaunchResult selectRecordedLaunch(const LaunchResult& recorded, uint64_t index) {
    if (!recorded.program) throw InputError("--launch: The recording is not of a whole program.");
    if (recorded.launchIndex == index && !recorded.isWhatIf) return recorded;
    if (index >= recorded.program->launches.size())
        throw InputError(formatText("--launch: There is no launch {}. The program's launch count is {}.",
                                    index, recorded.program->launches.size()));
    return selectStoredLaunch(recorded, index);
}

void requireNoSweep(const OutputOptions& output) {
    if (std::ranges::count(output.exports, "sweep", &ViewExport::view) != 0)
        throw InputError(
            "--export: The sweep view needs a sweep, and this is a single run. Use `launchscope sweep`.");
}

ExitStatus reportAndSave(std::ostream& out, std::ostream& errors, const LaunchResult& result,
                         const RunOptions& options) {
    // Save first, so that an error in another option cannot lose a run that waited in a cluster's queue.
    if (!options.save.empty()) saveRecording(options.save, {result, options.output.views.viewSettings.sweep});
    const ExitStatus status = reportRun(out, errors, result, options.output);
    out.flush();
    if (result.program) keepOutputFiles(errors, *result.program, options);
    if (!options.chromeTrace.empty() && (result.trace || result.program))
        saveFile(options.chromeTrace, std::bind_front(writeChromeTrace, std::cref(result)));
    if (!result.trace) return status;
    if (!options.values.empty())
        saveFile(options.values, std::bind_front(writeOutput, std::cref(result), options.values));
    if (!options.csv.empty()) saveFile(options.csv, std::bind_front(writeTraceCsv, std::cref(result)));
    return status;
}

ExitStatus runOnce(std::ostream& out, std::ostream& errors, RunOptions& options) {
    OutputOptions& output = options.output;
    applyProgramChoices(options.request, options.program, options.useBoundarySizes);
    if (!options.keepDirectory.empty() && !options.request.program)
        throw InputError("--keep needs a whole program, but this run is in kernel mode.");
    const Request baseline = applyBaselineOptions(options.request, output.views.baseline.value_or(""));
    checkOutputs(options, listInputPaths(options.request));
    checkOutputs(options, listInputPaths(baseline));
    requireNoSweep(output);
    const RunLaunch run = connectRunner(options.via, errors).makeBlockingRun();
    if (output.views.baseline) output.views.viewSettings.baseline = run(baseline, {});
    const LaunchResult result = [&] {
        ProgressLine progress(errors, &errors == &std::cerr && isatty(STDERR_FILENO) != 0);
        const TaskControl control = progress.makeControl();
        return options.useBoundarySizes ? runBoundarySizes(options.request, run, control)
                                        : run(options.request, control);
    }();
    return reportAndSave(out, errors, result, options);
}

ExitStatus showRecording(std::ostream& out, std::ostream& errors, RunOptions& options) {
    OutputOptions& output = options.output;
    checkOutputs(options, {options.recording, output.views.baseline.value_or("")});
    const Recording recording = loadRecording(options.recording);
    output.views.viewSettings.sweep = recording.sweep;
    if (!recording.sweep) requireNoSweep(output);
    if (output.views.baseline)
        output.views.viewSettings.baseline = loadRecording(*output.views.baseline).result;
    const std::optional<uint64_t>& launchIndex = options.program.selectedLaunch;
    return reportAndSave(
        out, errors, launchIndex ? selectRecordedLaunch(recording.result, *launchIndex) : recording.result,
        options);
}

void addFileOutputs(Command& command, RunOptions& options) {
    command.options.push_back(makeLaunchOption(options.program.selectedLaunch));
    addOutputOptions(command, options.output);
    command.options.insert(
        command.options.end(),
        {
            makeOutputFileOption("--save", "Save a recording, as .lscope", options.save),
            makeOutputFileOption(
                "--output", "Save the output's values as .raw, .dat, .csv, .tsv, .txt, .png, .ppm or .pgm",
                options.values),
            makeOutputFileOption("--csv", "Save the output's trace as a table", options.csv),
            makeOutputFileOption("--chrome-trace", "Save the timelines for Perfetto", options.chromeTrace),
        });
}

}  // namespace

Command makeRunCommand() {
    const auto options = std::make_shared<RunOptions>();
    Command command{"run", "Run a whole program or one launch, and trace, check and time it"};
    addRequestOptions(command, options->request);
    command.options.insert(command.options.begin() + 1, makeOtherSourcesOption(options->program));
    addProgramOptions(command, options->program);
    command.options.push_back(makeValueOption("--keep", "DIRECTORY", "Save the files that the program writes",
                                              options->keepDirectory, parseKeepDirectory));
    command.options.push_back(makeViaOption(options->via));
    command.options.push_back(makeFlagOption(
        "--awkward", "Try boundary sizes, which are uneven and not square, and report the worst result",
        options->useBoundarySizes));
    addFileOutputs(command, *options);
    command.run = [options](std::ostream& out, std::ostream& errors) {
        try {
            return runOnce(out, errors, *options);
        } catch (const SourceError& error) {
            if (!options->request.program) throw;
            throw SourceError(
                formatText("{}\nTo run one kernel without the host code, add --mode kernel.", error.what()),
                error.diagnostics, error.kernels);
        }
    };
    return command;
}

Command makeShowCommand() {
    const auto options = std::make_shared<RunOptions>();
    Command command{"show",
                    "Report on a saved run",
                    {makeRequired(makeValueOption("recording", "FILE.lscope", "A recording that --save wrote",
                                                  options->recording, std::identity()))}};
    addFileOutputs(command, *options);
    Option& baseline = *std::ranges::find(command.options, "--baseline", &Option::name);
    baseline.valueName = "FILE.lscope";
    baseline.help = "Another recording, to compare with";
    command.run = [options](std::ostream& out, std::ostream& errors) {
        return showRecording(out, errors, *options);
    };
    return command;
}

}  // namespace launchscope
