#include "options/view_settings.h"

#include <QRegularExpression>
#include <cmath>

#include "graphics/dark_theme.h"
#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"
#include "views/catalogue.h"
#include "views/cells/colour_mapper.h"

namespace launchscope {
namespace {

/// Returns the index of the buffer `name`, or the buffer count if there is none.
size_t findBufferIndex(const Trace& trace, const std::string& name) {
    return size_t(std::ranges::find(trace.buffers, name, &TracedBuffer::name) - trace.buffers.begin());
}

/// Returns `spec` in the syntax that parseSelection() reads.
std::string formatSelectionSpec(const SelectionSpec& spec) {
    using Kind = SelectionSpec::Kind;
    if (spec.kind == Kind::Finding) return "finding";
    if (spec.kind == Kind::Element) return formatText("{}[{}]", spec.buffer, spec.number);
    const char* word = spec.kind == Kind::Thread  ? "thread"
                       : spec.kind == Kind::Block ? "block"
                                                  : "operation";
    return formatText("{} {}", word, spec.number);
}

ui::Selection resolveSelectionSpec(const LaunchResult& result, const SelectionSpec& spec) {
    using Kind = SelectionSpec::Kind;
    if (spec.kind == Kind::Block) return ui::BlockSelection{uint64_t(spec.number)};
    if (spec.kind == Kind::Operation) return ui::OperationSelection{size_t(spec.number)};
    if (spec.kind == Kind::Thread)
        return std::in_range<ThreadId>(spec.number)
                   ? ui::Selection(ui::ThreadSelection{ThreadId(spec.number)})
                   : ui::Selection();
    if (spec.kind == Kind::Finding)
        return result.findings.empty() ? ui::Selection()
                                       : ui::makeFindingSelection(result, result.findings.front());
    return ui::ElementSelection{findBufferIndex(*result.trace, spec.buffer), spec.number};
}

}  // namespace

void checkView(const std::string& view) {
    if (view == kWindowView || ui::findFigure(view)) return;
    std::string names;
    for (const ui::Figure* figure : ui::getAllFigures()) names += figure->getName() + ", ";
    throw InputError(formatText("There is no view \"{}\". The views are {}{}.", view, names, kWindowView));
}

size_t parseColourMode(const std::string& text) {
    const QString requestedName = QString::fromStdString(text).toLower();
    for (size_t mode = 0; mode < ui::kColourModeNames.size(); ++mode) {
        const QString name = QString(ui::kColourModeNames.at(mode)).toLower();
        if (name == requestedName || name.split(' ').contains(requestedName)) return mode;
    }
    throw InputError(formatText("\"{}\" is not one of {}.", text, joinValues(ui::kColourModeNames, ", ")));
}

SelectionSpec parseSelection(const std::string& text) {
    using Kind = SelectionSpec::Kind;
    static const QRegularExpression kSelectionPattern(
        R"(^(?:(\w+) ?\[(-?)(.+)\]|(thread|block|operation) (.+))$)");
    if (text == "finding") return {Kind::Finding};
    const QRegularExpressionMatch match = kSelectionPattern.match(QString::fromStdString(text));
    if (!match.hasMatch())
        throw InputError(
            formatText("\"{}\" is not a selection, such as out[5], thread 5, block 5 or finding.", text));
    const auto number = [&](int group) {
        return int64_t(std::min<uint64_t>(parseCount(match.captured(group).toStdString()), INT64_MAX));
    };
    if (const QString word = match.captured(4); !word.isEmpty())
        return {word == "thread"  ? Kind::Thread
                : word == "block" ? Kind::Block
                                  : Kind::Operation,
                "", number(5)};
    return {Kind::Element, match.captured(1).toStdString(),
            match.captured(2) == "-" ? -number(3) : number(3)};
}

ViewZoom parseZoom(const std::string& text) {
    const QString zoomText = QString::fromStdString(text);
    const QStringList parts = zoomText.section('=', 1).split(',');
    const auto number = [&](int index, double minValue, double maxValue) {
        bool read = false;
        const double value = parts.value(index).toDouble(&read);
        const bool isInRange = value >= minValue && value <= maxValue;  // False for NaN.
        if (!read || parts.size() != 5 || !isInRange)
            throw InputError(formatText("\"{}\" is not a zoom, such as index=4,0.5,4,0,0.", text));
        return value;
    };
    const std::string view = zoomText.section('=', 0, 0).toStdString();
    if (!ui::findFigure(view)) throw InputError(formatText("There is no view \"{}\" to zoom.", view));
    return {view,
            number(0, 1, 1e9),
            number(1, 0, 1),
            number(2, 1, 1e9),
            number(3, 0, 1),
            int64_t(number(4, 0, 1e9))};
}

ui::Selection resolveSelection(const LaunchResult& result, const ViewSettings& viewSettings) {
    if (!result.trace) return {};
    ui::Selection selection;
    if (viewSettings.selectedIndex)
        selection = ui::ElementSelection{result.trace->output, int64_t(*viewSettings.selectedIndex)};
    if (viewSettings.thread && *viewSettings.thread < result.launch.threads())
        selection = ui::ThreadSelection{ThreadId(*viewSettings.thread)};
    if (viewSettings.selection) selection = resolveSelectionSpec(result, *viewSettings.selection);
    return ui::isValidSelection(result, selection) ? selection : ui::Selection();
}

void applyViewSettings(ui::Scene& scene, const ViewSettings& viewSettings) {
    if (viewSettings.colourMode) scene.state.colourMode = ui::ColourMode(*viewSettings.colourMode);
    scene.state.isColourModeChosen = viewSettings.colourMode.has_value();
    scene.state.logTime = viewSettings.logTime;
    scene.state.byEngine = viewSettings.byEngine;
    scene.state.isProgramByTime = viewSettings.isProgramByTime;
    scene.state.playHead = viewSettings.playHead;
    scene.state.architecture = viewSettings.architecture;
    if (viewSettings.dark) scene.theme = ui::makeDarkTheme();
    for (const ViewZoom& zoom : viewSettings.zooms)
        scene.state.viewports[zoom.view] = {
            {zoom.xFactor, zoom.xStart}, {zoom.yFactor, zoom.yStart}, zoom.columns};
    if (!viewSettings.buffer.empty() && scene.result.trace)
        scene.state.buffer = findBufferIndex(*scene.result.trace, viewSettings.buffer);
    scene.state.barrier = viewSettings.barrier;
    scene.select(resolveSelection(scene.result, viewSettings));
    scene.state.warp = viewSettings.warp;
}

void checkViewSettings(const LaunchResult& result, const ViewSettings& viewSettings) {
    if (!result.trace) return;
    if (!viewSettings.buffer.empty() &&
        findBufferIndex(*result.trace, viewSettings.buffer) == result.trace->buffers.size())
        throw InputError(formatText("--buffer: the kernel has no buffer \"{}\".", viewSettings.buffer));
    if (viewSettings.selection && resolveSelection(result, viewSettings) == ui::Selection())
        throw InputError(formatText("The selection \"{}\" does not exist in this run.",
                                    formatSelectionSpec(*viewSettings.selection)));
}

}  // namespace launchscope
