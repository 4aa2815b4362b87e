#include "views/timeline/stream_figure.h"

#include <bit>

#include "data/names.h"
#include "graphics/legend.h"
#include "graphics/notes.h"
#include "metrics/performance.h"
#include "scene/stream_tracks.h"

namespace launchscope::ui {
namespace {

std::vector<Note> makeStreamNotes(const Scene& scene) {
    const Overlap& overlap = scene.timelineCache.overlap.get();
    std::vector<Note> notes{{toQString(overlap.formatSummary())}};
    if (scene.baseline && scene.baseline->result.streams) {
        const LaunchResult& before = scene.baseline->result;
        notes.push_back(
            {formatQString("Baseline, in pale colours ({}; {}): overlap {:.2f}× in {}.",
                           describeDifference(before, scene.timed), getEnumName(before.streams->source),
                           scene.baseline->timelineCache.overlap.get().getAchievedGain(),
                           formatDuration(before.streams->wait.end / 1e3)),
             Note::Kind::Detail});
    }
    for (const Overlap::Reason& reason : overlap.reasons) notes.push_back({toQString(reason.message)});
    if (scene.timed.streams->operations.size() > 400)
        notes.push_back(
            {"A striped bar is many short operations, and does not mean overlap. Zoom in to see each one.",
             Note::Kind::Detail});
    if (const std::string& reason = scene.timed.streams->noCuptiReason; !reason.empty())
        notes.push_back({formatQString("Timed with CUDA events, since {}.", reason), Note::Kind::Detail});
    return notes;
}

/// The host row is fixed and does not zoom vertically. The plane's rows are the streams or the engines,
/// followed by the baseline's engines.
struct TimelineLayout {
    const StreamTracks& streamTracks;
    std::vector<const Track*> tracks;
    Notes notes;
    Plane plane;
    QRectF host;
    QRectF axis;
    QRectF legend;

    TimelineLayout(const Frame& frame, const Viewport& viewport)
        : streamTracks((frame.scene.state.byEngine ? frame.scene.timelineCache.byEngine
                                                   : frame.scene.timelineCache.byStream)
                           .get()),
          notes(frame.scene.theme, frame.box, makeStreamNotes(frame.scene)) {
        const Theme& theme = frame.scene.theme;
        const std::optional<Baseline>& baseline = frame.scene.baseline;
        for (const Track& track : streamTracks.tracks) tracks.push_back(&track);
        for (size_t i = 1;
             baseline && baseline->result.streams && i < baseline->timelineCache.byEngine.get().tracks.size();
             ++i)
            tracks.push_back(&baseline->timelineCache.byEngine.get().tracks[i]);
        legend = getLegendBox(theme, notes.getContentBox(),
                              frame.scene.timed.streams->source == TimeSource::Measured ? 60 : 74);
        const double left =
            frame.box.left() + theme.measureTextWidth(baseline ? "baseline download" : "stream 000") + 10;
        const double width = std::max(1.0, frame.box.right() - left);
        const double availableHeight =
            std::max(2 * theme.getLineHeight(), legend.top() - frame.box.top() - theme.getLineHeight());
        const double streams = std::max(1.0, double(tracks.size()) - 1);
        const double maxRowHeight = std::max(theme.fontPixels * 4.0, availableHeight / 2);
        host = {left, frame.box.top(), width,
                std::clamp(availableHeight / (streams + 1), theme.getLineHeight(), maxRowHeight)};
        const double height = std::min(availableHeight - host.height(), streams * maxRowHeight);
        double end = 1e-3;
        for (const Track* track : tracks)
            end = std::max(end, track->bars.empty() ? 0 : track->bars.back().time.end);
        plane = {Axis::make(left, width, end, width / end, viewport.x),
                 Axis::make(host.bottom(), height, streams, height / streams, viewport.y),
                 std::max(1.0, end / 2)};
        axis = {left, host.bottom() + height, width, theme.getLineHeight()};
    }

    bool isBaselineTrack(size_t track) const { return track >= streamTracks.tracks.size(); }

    size_t getTrackIndex(const Scene& scene, const Operation* operation) const {
        return streamTracks.trackIndices[operation - scene.timed.streams->operations.data()];
    }

    QRectF getRowRect(size_t track) const {
        const QRectF whole =
            track == 0 ? host
                       : QRectF(host.left(), plane.y.toPixel(double(track) - 1), host.width(), plane.y.unit);
        const double gap = whole.height() > 6 ? whole.height() * 0.1 : 0;
        return whole.adjusted(0, gap, 0, -gap);
    }
};

/// Returns the operations of the highlighted segment, which are few and close in time.
std::vector<const Operation*> getHighlightedOperations(const Scene& scene) {
    std::vector<const Operation*> highlighted;
    if (!scene.timesAreCurrent || !scene.highlight.segment) return highlighted;
    const std::vector<Operation>& operations = scene.timed.streams->operations;
    if (const auto* selected = std::get_if<OperationSelection>(&scene.state.selection))
        return {&operations[selected->operation]};
    for (const Operation& operation : operations) {
        if (operation.segment == *scene.highlight.segment &&
            (scene.timed.launch.segments > 1 || operation.kind == OperationKind::Kernel))
            highlighted.push_back(&operation);
    }
    return highlighted;
}

/// Adjacent operations share one frame, because separate frames would hide them. The operations must be in
/// time order.
void outlineOperations(const Canvas& canvas, const Scene& scene, const TimelineLayout& layout,
                       const std::vector<const Operation*>& highlighted, bool onHost) {
    QRectF frame;
    for (const Operation* operation : highlighted) {
        const QRectF next = onHost
                                ? getIntervalRect(operation->host, layout.plane.x, layout.getRowRect(0))
                                : getIntervalRect(operation->device, layout.plane.x,
                                                  layout.getRowRect(layout.getTrackIndex(scene, operation)));
        if (!frame.isNull() && (next.left() - frame.right() > 12 || next.top() != frame.top()))
            canvas.drawSelectionFrame(std::exchange(frame, {}));
        frame |= next;
    }
    if (!frame.isNull()) canvas.drawSelectionFrame(frame);
}

QString formatBarLabel(const Scene& scene, const Bar& bar) {
    if (bar.kind == kWaitKind) return "wait";
    const Operation& operation = scene.timed.streams->operations[bar.id];
    QString kind = toQString(getEnumName(operation.kind));
    if (operation.kind == OperationKind::Kernel || !scene.timesAreCurrent || !scene.result.trace) return kind;
    return kind + " " + toQString(scene.result.trace->buffers.at(operation.buffer).name);
}

class StreamFigure : public Figure {
public:
    std::string getName() const override { return "streams"; }
    QString getLabel() const override { return "Streams"; }
    bool isTimed() const override { return true; }
    WheelMode getWheelMode() const override { return WheelMode::ZoomsTime; }
    QString getTitle(const Scene& scene) const override {
        return scene.state.byEngine ? "Copies and kernels on each engine"
                                    : "Copies and kernels on each stream";
    }

    QString getPlaceholderText(const Scene& scene) const override {
        if (QString reason = Figure::getPlaceholderText(scene); !reason.isEmpty() || scene.timed.streams)
            return reason;
        return getTimelinePlaceholderText(scene.timed, "stream");
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const TimelineLayout layout = computeLayout(frame);
        const BarStyle style{getOperationColours(canvas.theme),
                             [&](const Bar& bar) { return formatBarLabel(scene, bar); }};
        BarStyle pale{style.colours, [](const Bar&) { return QString(); }};
        for (QColor& colour : pale.colours) colour = blendColours(canvas.theme.surface, colour, 0.45);
        paintTimeAxis(canvas, layout.plane.x, layout.host.top(), layout.axis);
        const std::vector<const Operation*> highlighted = getHighlightedOperations(scene);
        const auto paintRows = [&](const QRectF& box, size_t first, size_t end) {
            const Clip clip(canvas, box);
            for (size_t i = first; i < std::min(end, layout.tracks.size()); ++i)
                paintTrack(canvas, *layout.tracks[i], layout.plane.x, layout.getRowRect(i),
                           layout.isBaselineTrack(i) ? pale : style);
            outlineOperations(canvas, scene, layout, highlighted, first == 0);
        };
        paintRows(layout.host, 0, 1);
        paintRows(layout.plane.getBox(), layout.plane.y.getFirstCell() + 1, layout.plane.y.getEndCell() + 1);
        paintRowLabels(canvas, frame, layout);

        const StreamTimeline& timeline = *scene.timed.streams;
        Legend legend;
        for (const char* kind :
             {"upload (host to device)", "kernel", "download (device to host)", "host waits"})
            legend.push_back({{style.colours[legend.size()]}, kind});
        legend.push_back({{},
                          formatQString("{} in {}", formatCount(timeline.operations.size(), "operation"),
                                        formatDuration(timeline.wait.end / 1e3))});
        legend.push_back(makeTimeSourceEntry(scene.timed, timeline.source));
        if (timeline.source != TimeSource::Modelled)
            legend.back().label += formatQString(" ({})", timeline.method);
        paintLegend(canvas, layout.legend, legend);
        layout.notes.paint(canvas);
    }

    std::optional<Plane> getPlane(const Frame& frame) const override { return computeLayout(frame).plane; }

    Selection hitTest(const Frame& frame, QPointF point) const override {
        const TimelineLayout layout = computeLayout(frame);
        if (!frame.scene.timesAreCurrent || !(layout.host | layout.plane.getBox()).contains(point)) return {};
        const size_t track =
            layout.host.contains(point) ? 0 : size_t(layout.plane.y.toContent(point.y())) + 1;
        if (layout.isBaselineTrack(track)) return {};
        const Bar* bar = findBarAt(*layout.tracks[track], layout.plane.x, point.x());
        return bar ? Selection(OperationSelection{bar->id}) : Selection();
    }

    HoverInfo getHoverInfo(const Frame& frame, QPointF point) const override {
        return {computeLayout(frame).notes.getToolTipAt(point)};
    }

    Selection moveSelection(const Frame& frame, QPoint by) const override {
        const auto* selected = std::get_if<OperationSelection>(&frame.scene.state.selection);
        return OperationSelection{selected ? selected->operation + by.x() + by.y() : 0};
    }

    std::optional<QPointF> locateHighlight(const Frame& frame) const override {
        const std::vector<const Operation*> highlighted = getHighlightedOperations(frame.scene);
        if (highlighted.empty()) return std::nullopt;
        return QPointF(highlighted.front()->device.begin,
                       double(computeLayout(frame).getTrackIndex(frame.scene, highlighted.front())) - 0.5);
    }

private:
    TimelineLayout computeLayout(const Frame& frame) const {
        return {frame, frame.scene.getViewport(getName())};
    }

    static void paintRowLabels(const Canvas& canvas, const Frame& frame, const TimelineLayout& layout) {
        const double line = canvas.theme.getLineHeight();
        const size_t labelStride = std::bit_ceil(size_t(std::ceil(line * 0.7 / layout.plane.y.unit)));
        for (size_t i = 0; i < layout.tracks.size(); i += i == 0 ? 1 : labelStride) {
            const double middle = layout.getRowRect(i).center().y();
            if (i > 0 && (middle < layout.host.bottom() || middle > layout.axis.top())) continue;
            const double y = i == 0 ? middle : std::max(middle, layout.host.bottom() + line / 5);
            canvas.drawText({frame.box.left(), y - line / 2, layout.host.left() - frame.box.left() - 8, line},
                            (layout.isBaselineTrack(i) ? "baseline " : "") + layout.tracks[i]->label,
                            FontRole::Small, canvas.theme.textColour, Qt::AlignRight);
        }
    }
};

}  // namespace

const Figure& getStreamFigure() {
    static const StreamFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
