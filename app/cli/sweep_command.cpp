#include <ostream>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/sweep_report.h"
#include "cli/via_option.h"
#include "data/launch_parse.h"
#include "desktop/export.h"
#include "export/saved_file.h"
#include "files/recording_file.h"
#include "files/request_files.h"
#include "files/run_files.h"
#include "options/options.h"

namespace launchscope {
namespace {

struct SweepOptions {
    SweepPlan plan;
    OutputOptions output;
    std::string csv;
    std::string via;
    std::string save;
};

/// Default sweep values include faulty launches on purpose, so such a sweep fails only if every point does.
ExitStatus getSweepExitStatus(const SweepPlan& options, const Sweep& sweep) {
    const auto hasProblem = [](const SweepPoint& point) { return !point.problem.empty(); };
    const bool hasExplicitValues = !options.values.empty() || !options.grids.empty();
    return (hasExplicitValues ? std::ranges::any_of(sweep.points, hasProblem)
                              : std::ranges::all_of(sweep.points, hasProblem))
               ? kErrorFound
               : kNoErrorFound;
}

void reportSweep(std::ostream& out, bool asJson, const ViewSettings& viewSettings) {
    if (asJson) {
        Json json = toJson(*viewSettings.sweep);
        if (viewSettings.baselineSweep) json["baseline"] = toJson(*viewSettings.baselineSweep);
        return writeJson(out, json);
    }
    if (viewSettings.baselineSweep) {
        writeSweep(out << "Baseline\n", *viewSettings.baselineSweep);
        out << "\nThis launch\n";
    }
    writeSweep(out, *viewSettings.sweep);
}

ExitStatus runAndReportSweep(std::ostream& out, std::ostream& errors, const SweepOptions& options) {
    const OutputOptions& output = options.output;
    checkExports(output.exports, output.size);
    SweepPlan baselinePlan = options.plan;
    if (output.views.baseline)
        baselinePlan.request = applyBaselineOptions(baselinePlan.request, *output.views.baseline);
    Paths outputs = listExportPaths(output.exports);
    outputs.insert(outputs.end(), {options.csv, options.save});
    checkOutputPaths(outputs, listInputPaths(options.plan.request));
    checkOutputPaths(outputs, listInputPaths(baselinePlan.request));
    const Runner runner = connectRunner(options.via, errors);
    const auto executeSweep = [&](const SweepPlan& plan) {
        return std::make_shared<Sweep>(runner.sweep(plan, {}, [](const Sweep&) {}));
    };
    ViewSettings viewSettings = output.views.viewSettings;
    viewSettings.sweep = executeSweep(options.plan);
    if (output.views.baseline) viewSettings.baselineSweep = executeSweep(baselinePlan);
    reportSweep(out, output.json, viewSettings);
    if (!options.csv.empty())
        saveFile(options.csv, std::bind_front(writeSweepCsv, std::cref(*viewSettings.sweep)));

    // The other views need the trace and the timelines, which a sweep does not keep.
    const bool onlySweep =
        options.save.empty() &&
        std::ranges::count(output.exports, "sweep", &ViewExport::view) == std::ssize(output.exports);
    if (viewSettings.baselineSweep)
        viewSettings.baseline =
            onlySweep ? viewSettings.baselineSweep->base : runner.makeBlockingRun()(baselinePlan.request, {});
    const LaunchResult result =
        onlySweep ? viewSettings.sweep->base : runner.makeBlockingRun()(options.plan.request, {});
    if (!options.save.empty()) saveRecording(options.save, {result, viewSettings.sweep});
    exportViews(result, output.exports, output.size, viewSettings);
    return getSweepExitStatus(options.plan, *viewSettings.sweep);
}

Command makeSweepingCommand(const char* name, const char* help,
                            const std::shared_ptr<SweepOptions>& options) {
    Command command{name, help};
    addRequestOptions(command, options->plan.request);
    addOutputOptions(command, options->output);
    std::erase_if(command.options, [](const Option& option) {
        return option.name == "--index" || option.name == "--elements";
    });
    command.options.push_back(makeOutputFileOption("--csv", "Save the points as a table", options->csv));
    command.options.push_back(makeOutputFileOption(
        "--save", "Save the launch and the sweep as a .lscope recording", options->save));
    command.options.push_back(makeViaOption(options->via));
    command.run = [options](std::ostream& out, std::ostream& errors) {
        return runAndReportSweep(out, errors, *options);
    };
    return command;
}

}  // namespace

Command makeSweepCommand() {
    const auto options = std::make_shared<SweepOptions>();
    Command command =
        makeSweepingCommand("sweep", "Trace and time a launch at each value of one setting", options);
    command.options.insert(
        command.options.begin() + 1,
        {makeRequired(makeEnumOption<SweepAxis>("--over", "The setting to vary", options->plan.over)),
         makeValueOption("--values", "V1,V2,...", "The values to try; for block-by-grid, the block sizes",
                         options->plan.values, parseSizes),
         makeValueOption("--grids", "G1,G2,...", "The grid sizes for block-by-grid", options->plan.grids,
                         parseSizes)});
    return command;
}

Command makeBestCommand() {
    const auto options = std::make_shared<SweepOptions>();
    options->plan.over = SweepAxis::Best;
    return makeSweepingCommand("best", "Search for the fastest correct launch, and report its speedup",
                               options);
}

}  // namespace launchscope
