#include "views/program/program_figure.h"

#include <QPainter>

#include "data/names.h"
#include "graphics/legend.h"
#include "views/program/output_panel.h"

namespace launchscope::ui {
namespace {

struct ProgramLayout {
    const ProgramTracks& rows;
    Plane plane;
    QRectF axis;
    QRectF status;
    QRectF legend;
    QRectF output;

    explicit ProgramLayout(const Frame& frame)
        : rows(frame.scene.isProgramByTime() ? frame.scene.programTimelines->byTime
                                             : frame.scene.programTimelines->byOrder) {
        const Theme& theme = frame.scene.theme;
        const Viewport viewport = frame.scene.getViewport("program");
        const double line = theme.getLineHeight();
        legend = getLegendBox(theme, frame.box, frame.scene.isProgramByTime() ? 66 : 50);
        status = {frame.box.left(), legend.top() - line, frame.box.width(), line};
        QRectF content(frame.box.topLeft(), status.topRight());
        output = content.adjusted(content.width() * 0.74, 0, 0, -2);
        content.adjust(theme.fontPixels * 4.8, 0, -output.width() - 8,
                       frame.scene.isProgramByTime() ? -line : 0);
        const auto rowCount = double(rows.tracks.size());
        const double rowHeight = std::clamp(content.height() / rowCount, 0.01, line * 1.8);
        const double width = std::max(1.0, content.width());
        plane = {.x = Axis::make(content.left(), width, rows.extent, width / rows.extent, viewport.x),
                 .y = Axis::make(content.top(), rowHeight * rowCount, rowCount, rowHeight, viewport.y),
                 .maxZoom = 1e6,
                 .maxRowZoom = std::max(1.0, line * 1.8 / rowHeight)};
        axis = {content.left(), plane.getBox().bottom(), width, line};
    }

    QRectF getRow(size_t track) const {
        const double gap = std::min(2.0, plane.y.unit / 8);
        return {plane.x.begin, plane.y.toPixel(double(track)) + gap, plane.x.length, plane.y.unit - 2 * gap};
    }
};

/// In the order of ProgramBarKind.
std::vector<QColor> getProgramBarColours(const Theme& theme) {
    const auto getPale = [&](const QColor& colour) { return blendColours(theme.surface, colour, 0.35); };
    return {getPale(theme.muted),
            theme.getCategoryColour(0),
            theme.getCategoryColour(1),
            theme.getCategoryColour(2),
            getPale(theme.getCategoryColour(4)),
            theme.getCategoryColour(6),
            theme.error};
}

QString formatProgramBarLabel(const ProgramRun& run, const ProgramTracks& rows, const Bar& bar) {
    const ProgramCall& call = run.calls[bar.id];
    if (bar.kind == uint32_t(ProgramBarKind::Loop))
        return toQString(formatCallGroup(run, rows.getLoop(bar.id)));
    if (call.launch) return toQString(call.function);
    QString name = call.allocation ? toQString(run.allocations[*call.allocation].name) : QString();
    if (bar.kind == uint32_t(ProgramBarKind::Memory)) return name;
    if (call.kind == CallKind::Synchronize) return toQString(call.function) + " sync";
    return (toQString(getEnumName(call.kind)).replace('_', ' ') + " " + name).trimmed();
}

QString describeCallAndLine(const ProgramRun& run, uint32_t index) {
    const ProgramCall& call = run.calls[index];
    const std::string location = formatSourceLine(run, call.location);
    return formatQString("{}{}{}", call.launch ? formatText("Launch {}: ", *call.launch) : "",
                         describeCall(run, call), location.empty() ? "" : ", at " + location);
}

/// Returns the selected call, or else that of the launch that is shown.
std::optional<uint32_t> findMarkedCall(const Scene& scene) {
    const LaunchResult& result = scene.result;
    if (scene.state.selectedCall || !result.launchIndex) return scene.state.selectedCall;
    return result.program->launches[*result.launchIndex].call;
}

Legend makeProgramLegend(const Scene& scene, const ProgramTracks& rows) {
    const std::vector<QColor> colours = getProgramBarColours(scene.theme);
    const auto makeEntry = [&](ProgramBarKind kind, const char* label) {
        return LegendEntry{{colours[size_t(kind)]}, label};
    };
    Legend legend{
        makeEntry(ProgramBarKind::Upload, "to the device"), makeEntry(ProgramBarKind::Launch, "kernel"),
        makeEntry(ProgramBarKind::Download, "to the host"), makeEntry(ProgramBarKind::Error, "error")};
    legend.push_back(scene.isProgramByTime() ? LegendEntry{{}, kModelledCallTimesLabel, true}
                                             : LegendEntry{{}, "In call order: widths are not times."});
    if (rows.omittedAllocationCount != 0)
        legend.push_back(
            {{}, toQString(formatCount(rows.omittedAllocationCount, "allocation") + " omitted"), true});
    return legend;
}

void paintProgramRow(const Canvas& canvas, const Scene& scene, const ProgramLayout& layout, size_t index) {
    const ProgramRun& run = *scene.result.program;
    const Track& track = layout.rows.tracks[index];
    const QRectF row = layout.getRow(index);
    paintTrack(canvas, track, layout.plane.x, row, {getProgramBarColours(canvas.theme), [&](const Bar& bar) {
                                                        return formatProgramBarLabel(run, layout.rows, bar);
                                                    }});
    const std::optional<uint32_t> marked = findMarkedCall(scene);
    if (!marked || index < layout.rows.firstCallTrack || index >= layout.rows.firstMemoryTrack) return;
    const auto bar = std::ranges::lower_bound(track.bars, *marked, {}, &Bar::id);
    if (bar != track.bars.end() && bar->id == *marked && bar->time.end >= layout.plane.x.first &&
        bar->time.begin <= layout.plane.x.getVisibleEnd())
        canvas.drawSelectionFrame(getIntervalRect(bar->time, layout.plane.x, row));
}

class ProgramFigure : public Figure {
public:
    std::string getName() const override { return "program"; }
    QString getLabel() const override { return "Program"; }
    WheelMode getWheelMode() const override { return WheelMode::ZoomsTime; }

    QString getPlaceholderText(const Scene& scene) const override {
        if (scene.result.program) return {};
        const QString reason = Figure::getPlaceholderText(scene);
        return reason.isEmpty() ? "This view shows a whole program, and this run is of one kernel." : reason;
    }

    QString getTitle(const Scene& scene) const override {
        return formatQString("The CUDA calls of {}", scene.result.program->sources.front().name);
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const ProgramRun& run = *scene.result.program;
        const ProgramLayout layout(frame);
        const QRectF box = layout.plane.getBox();
        if (scene.isProgramByTime()) paintTimeAxis(canvas, layout.plane.x, box.top(), layout.axis);
        for (auto index = size_t(layout.plane.y.getFirstCell()); index < size_t(layout.plane.y.getEndCell());
             ++index) {
            const QRectF row = layout.getRow(index);
            if (layout.plane.y.unit >= canvas.theme.fontPixels * 0.8 && box.contains(row.center()))
                canvas.drawText({QPointF(frame.box.left(), row.top()), row.bottomLeft()},
                                layout.rows.tracks[index].label, FontRole::Small, canvas.theme.muted);
            const Clip clip(canvas, box);
            paintProgramRow(canvas, scene, layout, index);
        }
        const std::optional<uint32_t> marked = findMarkedCall(scene);
        const char* hint = run.calls.empty()
                               ? "The program made no CUDA call that allocates, copies or launches."
                               : "Click a call to mark its line.";
        canvas.drawText(layout.status, marked ? describeCallAndLine(run, *marked) : hint, FontRole::Strong,
                        canvas.theme.textColour);
        paintProgramOutput(canvas, layout.output, scene.result);
        paintLegend(canvas, layout.legend, makeProgramLegend(scene, layout.rows));
    }

    std::optional<Plane> getPlane(const Frame& frame) const override { return ProgramLayout(frame).plane; }

    HoverInfo getHoverInfo(const Frame& frame, QPointF point) const override {
        const ProgramLayout layout(frame);
        if (!layout.plane.getBox().contains(point)) return {};
        const auto track = size_t(layout.plane.y.toContent(point.y()));
        const Bar* bar = track < layout.rows.tracks.size()
                             ? findBarAt(layout.rows.tracks[track], layout.plane.x, point.x())
                             : nullptr;
        if (bar == nullptr) return {};
        const ProgramRun& run = *frame.scene.result.program;
        const ProgramCall& call = run.calls[bar->id];
        QString text = describeCallAndLine(run, bar->id);
        if (bar->kind == uint32_t(ProgramBarKind::Loop)) {
            text = formatProgramBarLabel(run, layout.rows, *bar);
        } else if (bar->kind == uint32_t(ProgramBarKind::Memory)) {
            const Allocation& allocation = run.allocations[*call.allocation];
            text = formatQString("{}: {} of {} memory", allocation.name,
                                 formatBytes(allocation.shape.volume() * getElementSize(allocation.type)),
                                 getEnumName(allocation.kind));
        } else if (call.device) {
            text += formatQString("\n{} on the device. {}", formatDuration(call.device->length() / 1e3),
                                  kModelledCallTimesLabel);
        }
        return {.text = text, .call = bar->id};
    }
};

}  // namespace

const Figure& getProgramFigure() {
    static const ProgramFigure figure;
    return figure;
}

}  // namespace launchscope::ui
