#include "lessons/launch_text.h"

#include "data/launch_format.h"
#include "data/names.h"
#include "files/data_file.h"
#include "files/program_loader.h"
#include "files/text_encoding.h"
#include "files/text_file.h"
#include "lessons/lesson.h"
#include "metrics/occupancy.h"
#include "support/error.h"
#include "support/text.h"
#include "views/cells/colour_mapper.h"

namespace launchscope {
namespace {

std::string quoteForShell(const std::string& word) {
    const auto isShellSafe = [](unsigned char character) {
        return (character < 128 && std::isalnum(character) != 0) ||
               std::string_view("-_./,=:+").find(char(character)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isShellSafe)) return word;
    return "'" + QString::fromStdString(word).replace("'", R"('\'')").toStdString() + "'";
}

std::string formatOption(std::string_view name, std::string_view value) {
    return formatText(" {} {}", name, quoteForShell(std::string(value)));
}

std::string formatFill(const BufferFill& fill) {
    if (fill.kind == FillKind::File) return getDataFilePath(fill.numbers);
    if (fill.kind == FillKind::Constant) return toString(fill.constant);
    return fill.kind == FillKind::Ramp ? "ramp" : "random";
}

std::string formatFileOptions(const KernelFile& file) {
    std::string text = quoteForShell((file.name.starts_with('-') ? "./" : "") + file.name);
    if (!file.kernel.empty()) text += formatOption("--kernel", file.kernel);
    for (const auto& [name, choice] : file.arguments) {
        if (!choice.value.empty()) text += formatOption("--arg", name + "=" + choice.value);
        if (choice.fill) text += formatOption("--fill", name + "=" + formatFill(*choice.fill));
    }
    if (file.sharedBytes) text += formatOption("--shared", toString(*file.sharedBytes));
    for (const std::string& define : file.defines) text += formatOption("-D", define);
    for (const std::string& directory : file.origin.includeDirectories) text += formatOption("-I", directory);
    return text;
}

/// Returns the options that choose the mode, and those of a program except for its arguments.
std::string formatModeOptions(const Request& request) {
    if (!request.program) return request.file && definesMain(*request.file) ? " --mode kernel" : "";
    const ProgramOptions& program = *request.program;
    std::string text = " --mode program";
    for (const KernelFile& source : program.otherSources)
        text += " " + quoteForShell(source.origin.path.empty() ? "./" + source.name : source.origin.path);
    if (const ProgramFilePtr& input = program.standardInput)
        text += formatOption("--stdin", input->path.empty() ? "-" : input->path);
    if (program.selectedLaunch) text += formatOption("--launch", toString(*program.selectedLaunch));
    if (program.timeoutSeconds != ProgramOptions().timeoutSeconds)
        text += formatOption("--timeout", toString(program.timeoutSeconds));
    return text;
}

std::string formatProgramArguments(const Request& request) {
    if (!request.program || request.program->arguments.empty()) return "";
    std::string text = " --";
    for (const std::string& argument : request.program->arguments) text += " " + quoteForShell(argument);
    return text;
}

std::string formatSettingOptions(const Request& request) {
    std::string text;
    if (request.n) text += formatOption("--n", formatSize(*request.n));
    if (request.block) text += formatOption("--block", formatSize(*request.block));
    if (request.grid)
        text += formatOption("--grid", request.grid->blocks ? formatSize(*request.grid->blocks) : "auto");
    if (request.streams) text += formatOption("--streams", toString(*request.streams));
    if (request.segment) text += formatOption("--segment", toString(*request.segment));
    if (request.work) text += formatOption("--work", toString(*request.work));
    if (request.memory) text += formatOption("--memory", getEnumName(*request.memory));
    if (request.order) text += formatOption("--order", getEnumName(*request.order));
    if (request.backend != BackendChoice::Auto)
        text += formatOption("--backend", getEnumName(request.backend));
    if (request.device) text += formatOption("--device", toString(*request.device));
    return request.timing ? text : text + " --no-timing";
}

/// Returns the --index option, or an empty string unless an output element is selected.
std::string formatIndexOption(const ui::Scene& scene) {
    const auto* element = std::get_if<ui::ElementSelection>(&scene.state.selection);
    if (!element || element->buffer != scene.result.trace->output ||
        !ui::isInBounds(scene.getBuffer(), element->index))
        return "";
    return formatOption("--index", toString(element->index));
}

std::string formatZoomOption(const ui::Scene& scene, const std::string& view) {
    const ui::Viewport zoom = scene.getViewport(view);
    if (!zoom.isZoomed() && zoom.y.start == 0) return "";
    return formatOption("--zoom",
                        formatText("{}={},{},{},{},{}", view, zoom.x.factor, std::min(zoom.x.start, 1.0),
                                   zoom.y.factor, std::min(zoom.y.start, 1.0), zoom.columns));
}

std::string formatViewOptions(const ui::Scene& scene, const std::string& view) {
    const ui::ViewState& state = scene.state;
    std::string text = formatIndexOption(scene) + formatZoomOption(scene, view);
    if (scene.result.trace && scene.getBufferIndex() != scene.result.trace->output)
        text += formatOption("--buffer", scene.getBuffer().name);
    if (state.isColourModeChosen)
        text += formatOption(
            "--colour",
            QString(ui::kColourModeNames.at(size_t(state.colourMode))).section(' ', -1).toStdString());
    if (const auto* selected = std::get_if<ui::ThreadSelection>(&state.selection))
        text += formatOption("--thread", toString(selected->thread));
    if (state.warp.line) text += formatOption("--line", toString(*state.warp.line));
    if (state.warp.request) text += formatOption("--instruction", toString(*state.warp.request + 1));
    if (state.warp.step) text += formatOption("--step", toString(*state.warp.step));
    if (state.barrier) text += formatOption("--barrier", toString(*state.barrier));
    if (state.logTime) text += " --log";
    if (state.isProgramByTime && scene.result.program)
        text += *state.isProgramByTime ? " --axis time" : " --axis order";
    if (state.byEngine) text += " --group engine";
    if (state.playHead) text += formatOption("--play-to", toString(int(*state.playHead * 100)));
    if (state.architecture) text += formatOption("--cc", formatArchitecture(*state.architecture));
    return text;
}

/// Returns the --select value for a selection that --index and --thread cannot express, or an empty string.
std::string formatSelection(const ui::Scene& scene) {
    const ui::Selection& selection = scene.state.selection;
    if (const auto* selected = std::get_if<ui::BlockSelection>(&selection))
        return formatText("block {}", selected->block);
    if (const auto* selected = std::get_if<ui::OperationSelection>(&selection))
        return formatText("operation {}", selected->operation);
    const auto* element = std::get_if<ui::ElementSelection>(&selection);
    if (!element || !formatIndexOption(scene).empty()) return "";
    return formatText("{}[{}]", scene.result.trace->buffers.at(element->buffer).name, element->index);
}

std::string formatSizeList(const std::vector<Dim3>& sizes) {
    std::string text;
    for (const Dim3& size : sizes) {
        std::string sizeText = formatSize(size);
        std::erase(sizeText, ',');
        text += (text.empty() ? "" : ",") + sizeText;
    }
    return text;
}

/// Returns the --baseline option, or an empty string if options cannot express the baseline, as when its
/// source differs.
std::string formatBaselineOption(const Request& request, const ui::Scene& scene) {
    if (!scene.baseline || scene.baseline->result.request.file != request.file) return "";
    Request baselineRequest = scene.baseline->result.request;
    const Launch& baselineLaunch = scene.baseline->result.launch;
    // An option that is left out would keep the value of `request`.
    const auto makeExplicit = [&](auto field, const auto& value) {
        if (request.*field && !(baselineRequest.*field)) baselineRequest.*field = value;
    };
    makeExplicit(&Request::n, baselineLaunch.n);
    makeExplicit(&Request::block, baselineLaunch.block);
    makeExplicit(&Request::grid,
                 baselineLaunch.segments > 1 ? GridChoice{} : GridChoice{baselineLaunch.grid});
    makeExplicit(&Request::streams, baselineLaunch.streams);
    makeExplicit(&Request::segment, baselineLaunch.segmentSize);
    makeExplicit(&Request::memory, baselineLaunch.memory);
    makeExplicit(&Request::order, baselineLaunch.order);
    makeExplicit(&Request::work, baselineLaunch.work);
    return " --baseline=" + quoteForShell((baselineRequest.file ? "" : baselineRequest.workload) +
                                          formatSettingOptions(baselineRequest));
}

std::string formatSweepCommand(const SweepPlan& plan) {
    if (plan.over == SweepAxis::Best) return "best " + formatLaunchOptions(plan.request);
    std::string text =
        "sweep " + formatLaunchOptions(plan.request) + formatOption("--over", getEnumName(plan.over));
    if (!plan.values.empty()) text += formatOption("--values", formatSizeList(plan.values));
    return plan.grids.empty() ? text : text + formatOption("--grids", formatSizeList(plan.grids));
}

}  // namespace

std::string formatLaunchOptions(const Request& request) {
    std::string text = request.file ? formatFileOptions(*request.file) : quoteForShell(request.workload);
    for (const DataFilePtr& input : request.inputs) text += formatOption("--input", getDataFilePath(input));
    if (request.expected) text += formatOption("--expect", getDataFilePath(request.expected));
    return text + formatSettingOptions(request);
}

std::string formatCommand(const Request& request, const ui::Scene& scene, const std::string& view) {
    std::string text = "launchscope ";
    if (view == "sweep" && scene.sweep) {
        SweepPlan plan = scene.sweep->plan;
        if (plan.request.file && request.file) plan.request.file->name = request.file->name;
        text += formatSweepCommand(plan) + formatBaselineOption(scene.sweep->plan.request, scene);
    } else {
        text += "run " + formatLaunchOptions(request) + formatModeOptions(request) +
                formatViewOptions(scene, view) + formatBaselineOption(scene.result.request, scene);
        if (const std::string selected = formatSelection(scene); !selected.empty())
            text += formatOption("--select", selected);
        if (view == "sweep") return text;
    }
    if (scene.theme.surface != ui::Theme().surface) text += " --dark";
    return text + formatOption("--export", view + "=" + view + ".png") + formatProgramArguments(request);
}

std::string formatLessonStep(Request request, const ui::Scene& scene, const std::string& view) {
    std::string extraLines;
    if (view == "sweep") {
        if (!scene.sweep) throw InputError("There is no sweep to add yet.");
        const SweepPlan& plan = scene.sweep->plan;
        request = plan.request;
        extraLines = formatText("sweep: {} {}\n", getEnumName(plan.over), formatSizeList(plan.values));
    } else if (const std::string selected = formatSelection(scene); !selected.empty()) {
        extraLines = "select: " + selected + "\n";
    }
    if (request.file) throw InputError("A lesson runs only built-in workloads, and this is your own kernel.");
    // The machine that plays the lesson may have no GPU.
    if (request.backend == BackendChoice::Gpu) request.backend = BackendChoice::Auto;
    request.device.reset();
    return formatText(
        "step: {}\nrun: {}{}\nview: {}\n{}say: {{threads}} threads, of which {{idle_threads}} are idle.\n",
        request.workload, formatLaunchOptions(request), view == "sweep" ? "" : formatViewOptions(scene, view),
        view, extraLines);
}

void appendStep(const std::filesystem::path& file, const std::string& step) {
    const std::string bytes = std::filesystem::exists(file)
                                  ? readFileBytes(file, 1 << 20)
                                  : formatText("{}\ntitle: My lesson\n", kLessonVersionLine);
    const std::string text = decodeText(bytes) + "\n" + step;
    parseLesson(file.filename().string(), text);
    writeTextFile(file, encodeText(text, bytes));
}

}  // namespace launchscope
