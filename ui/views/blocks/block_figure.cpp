#include "views/blocks/block_figure.h"

#include <bit>

#include "graphics/legend.h"
#include "graphics/notes.h"
#include "metrics/performance.h"
#include "metrics/timing_status.h"
#include "scene/description.h"
#include "views/blocks/block_raster.h"

namespace launchscope::ui {
namespace {

const BlockSchedule* findBaselineSchedule(const Scene& scene) {
    return scene.baseline && scene.baseline->timelineCache.schedule.valid()
               ? &scene.baseline->timelineCache.schedule.get()
               : nullptr;
}

std::vector<Note> makeBlockNotes(const Scene& scene) {
    const BlockSchedule& schedule = scene.timelineCache.schedule.get();
    std::vector<Note> notes{{toQString(schedule.formatSummary() + ".")}};
    if (const BlockSchedule* baseline = findBaselineSchedule(scene))
        notes.push_back(
            {formatQString("Baseline ({}): {}.", describeDifference(scene.baseline->result, scene.timed),
                           baseline->formatSummary()),
             Note::Kind::Detail});
    if (schedule.maxLaneCount < schedule.maxResidentBlocks && schedule.waves > 1) {
        notes.push_back(
            {formatQString(
                 "No SM had more than {} resident, because blocks finish faster than the GPU starts them.",
                 formatCount(schedule.maxLaneCount, "block")),
             Note::Kind::Detail});
    }
    if (const double step = scene.timed.blocks->clockStepUs; step * 4 > schedule.meanBlockUs) {
        notes.push_back(
            {formatQString("The GPU timer has a resolution of {}, which is coarse for these blocks.",
                           formatDuration(step / 1e3)),
             Note::Kind::Detail});
    }
    return notes;
}

/// Returns the SMs that get their own row. If few SMs ran a block, the idle SMs share the last row, so that
/// the other rows are not too thin.
std::vector<uint32_t> getShownMultiprocessors(const BlockSchedule& schedule) {
    const bool all = size_t{schedule.multiprocessorsUsed} * 8 > schedule.lanes.size();
    std::vector<uint32_t> shown;
    for (uint32_t sm = 0; sm < schedule.lanes.size(); ++sm) {
        if (all || !schedule.lanes[sm].empty()) shown.push_back(sm);
    }
    return shown;
}

/// The baseline, if any, takes the lower half and uses the same zoom.
struct BlockLayout {
    Notes notes;
    QRectF legend;
    QRectF axis;
    std::vector<BlockRows> parts;

    BlockLayout(const Frame& frame, const Viewport& viewport)
        : notes(frame.scene.theme, frame.box, makeBlockNotes(frame.scene)),
          legend(getLegendBox(frame.scene.theme, notes.getContentBox(), 44)) {
        const Theme& theme = frame.scene.theme;
        std::vector schedules{&frame.scene.timelineCache.schedule.get()};
        if (const BlockSchedule* baseline = findBaselineSchedule(frame.scene)) schedules.push_back(baseline);
        const double left = frame.box.left() + theme.measureTextWidth("SM 000") + 10;
        const double width = std::max(1.0, frame.box.right() - left);
        axis = {left, legend.top() - theme.getLineHeight() * 0.8, width, theme.getLineHeight()};
        const double pitch = std::max(10.0, (axis.top() - frame.box.top() + 6) / double(schedules.size()));
        const double end = std::max({1e-3, schedules.front()->spanUs, schedules.back()->spanUs});
        for (const BlockSchedule* schedule : schedules) {
            const std::vector<uint32_t> shown = getShownMultiprocessors(*schedule);
            const auto rows = double(std::min(shown.size() + 1, schedule->lanes.size()));
            const double top = frame.box.top() + pitch * double(parts.size());
            const double lanesThatFit = pitch / theme.getLineHeight() / 1.3;
            parts.push_back({*schedule,
                             shown,
                             {Axis::make(left, width, end, width / end, viewport.x),
                              Axis::make(top, pitch - 6, rows, (pitch - 6) / rows, viewport.y),
                              std::max(2.0, end / std::max(0.01, schedule->meanBlockUs) / 2),
                              rows * std::max(0.25, schedule->maxLaneCount / lanesThatFit)}});
        }
    }
};

/// Colours blocks by stream or segment if there are several segments, as the index map does, and otherwise by
/// wave. Waves that are too thin to see share a colour.
class BlockColours {
public:
    BlockColours(const LaunchResult& result, const BlockRows& rows) : launch_(result.launch) {
        const double wavesInView = rows.schedule.waves * rows.plane.x.length / rows.plane.x.unit /
                                   std::max(1e-3, rows.schedule.spanUs);
        wavesPerColour_ = uint32_t(std::max(1.0, computeTickStep(wavesInView / 40)));
    }

    uint64_t getCategory(const ScheduledBlock& block) const {
        if (launch_.segments == 1) return block.wave / wavesPerColour_;
        const uint64_t segment =
            std::min<uint64_t>(block.block / launch_.grid.volume(), launch_.segments - 1);
        return launch_.streams > 1 ? segment % launch_.streams : segment;
    }

    QString getLegendLabel() const {
        if (launch_.segments > 1) return launch_.streams > 1 ? "1 stream per colour" : "1 segment per colour";
        return wavesPerColour_ == 1 ? "1 wave per colour"
                                    : toQString(formatCount(wavesPerColour_, "wave") + " per colour");
    }

private:
    const Launch& launch_;
    uint32_t wavesPerColour_;
};

/// Returns the block that contains all highlighted threads, if there is one.
std::optional<uint32_t> findHighlightedBlock(const Scene& scene) {
    const ThreadRange threads = scene.highlight.threads;
    if (!scene.timesAreCurrent || threads.begin == threads.end) return std::nullopt;
    const uint64_t block = scene.timed.launch.locateThread(threads.begin).block;
    return block == scene.timed.launch.locateThread(threads.end - 1).block ? std::optional<uint32_t>(block)
                                                                           : std::nullopt;
}

/// Returns the blocks to draw in full colour. Selecting a copy or a kernel fades the other segments.
IndexRange getUnfadedBlocks(const Scene& scene) {
    if (!scene.timesAreCurrent || !std::holds_alternative<OperationSelection>(scene.state.selection) ||
        !scene.highlight.segment)
        return {0, UINT64_MAX};
    const Segment segment = scene.timed.launch.segment(*scene.highlight.segment);
    return {segment.firstBlock, segment.firstBlock + segment.grid.volume()};
}

void paintSmLabels(const Canvas& canvas, const BlockRows& rows, double left) {
    const Plane& plane = rows.plane;
    const double line = canvas.theme.getLineHeight();
    const size_t labelStride = std::bit_ceil(size_t(std::ceil(line * 0.8 / plane.y.unit)));
    for (size_t i = plane.y.getFirstCell() / labelStride * labelStride; i < rows.getEndRow();
         i += labelStride) {
        const QRectF row = plane.getRect(0, double(i));
        const double top = std::max(row.top(), plane.getBox().top());
        const double bottom = std::min(row.bottom(), plane.getBox().bottom());
        if (bottom - top < std::min(line, plane.y.unit) * 0.7) continue;
        const double middle = std::max((top + bottom) / 2, plane.getBox().top() + line / 4);
        if (middle > plane.getBox().bottom() - line / 4 && labelStride > 1) continue;
        canvas.drawText({left, middle - line / 2, plane.x.begin - left - 6, line},
                        formatQString("SM {}", rows.multiprocessors[i]), FontRole::Small,
                        canvas.theme.textColour, Qt::AlignRight);
    }
}

void paintBlockRows(const Canvas& canvas, const Scene& scene, const BlockRows& rows, bool isBaseline) {
    const Theme& theme = canvas.theme;
    const LaunchResult& result = isBaseline ? scene.baseline->result : scene.timed;
    const BlockColours colours(result, rows);
    const IndexRange unfaded = isBaseline ? IndexRange{0, UINT64_MAX} : getUnfadedBlocks(scene);
    const double now = scene.state.playHead.value_or(1) * scene.timelineCache.schedule.get().spanUs;
    const bool playing = scene.state.playHead && !isBaseline;
    const std::array<QRgb, 8> pale = theme.getPaleCategoryColours();
    const Clip clip(canvas, rows.plane.getBox());
    if (rows.schedule.waves > 1) {
        const Interval tail{rows.schedule.spanUs - rows.schedule.tailUs, rows.schedule.spanUs};
        canvas.painter.fillRect(getIntervalRect(tail, rows.plane.x, rows.plane.getBox()), theme.border);
    }
    rows.paint(
        canvas,
        [&](const ScheduledBlock& block) {
            const bool faded =
                (playing && block.begin > now) || block.block < unfaded.begin || block.block >= unfaded.end;
            return (faded ? pale : theme.categories)[colours.getCategory(block) % pale.size()];
        },
        [&](uint32_t block) { return toQString("block " + formatBlockName(result.launch, block)); });
    if (const size_t idle = rows.schedule.lanes.size() - rows.multiprocessors.size(); idle != 0) {
        const QRectF row(rows.plane.x.begin, rows.plane.y.toPixel(rows.plane.y.extent - 1) + 1,
                         rows.plane.x.length, rows.plane.y.unit - 2);
        canvas.painter.fillRect(row, canvas.getBrush(Mark::Idle));
        canvas.drawBadge(row.center(), toQString("the other " + formatCount(idle, "SM") + " had no block"),
                         FontRole::Small, theme.textColour);
    }
    if (isBaseline) {
        canvas.drawCallout(rows.plane.getBox().topRight(), rows.plane.getBox(),
                           "baseline: " + colours.getLegendLabel(), theme.textColour);
    } else if (const auto block = findHighlightedBlock(scene)) {
        canvas.drawSelectionFrame(rows.getBlockRect(*block, result.blocks->blocks.at(*block)));
    }
    if (playing)
        canvas.painter.fillRect(
            QRectF(rows.plane.x.toPixel(now) - 1, rows.plane.y.begin, 2, rows.plane.y.length),
            theme.textColour);
}

class BlockFigure : public Figure {
public:
    std::string getName() const override { return "blocks"; }
    QString getLabel() const override { return "SMs"; }
    bool isTimed() const override { return true; }
    QString getTitle(const Scene&) const override { return "Where and when each block ran"; }

    QString getPlaceholderText(const Scene& scene) const override {
        if (QString reason = Figure::getPlaceholderText(scene); !reason.isEmpty() || scene.timed.blocks)
            return reason;
        return getTimelinePlaceholderText(scene.timed, "SM", describeBlockTimelineStatus(scene.timed));
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const BlockLayout layout = computeLayout(frame);
        const BlockRows& now = layout.parts.front();
        paintTimeAxis(canvas, now.plane.x, frame.box.top(), layout.axis);
        for (const BlockRows& rows : layout.parts) {
            paintBlockRows(canvas, scene, rows, &rows != &now);
            paintSmLabels(canvas, rows, frame.box.left());
        }
        std::vector<QBrush> strip;
        strip.reserve(canvas.theme.categories.size());
        for (const QRgb colour : canvas.theme.categories) strip.emplace_back(QColor(colour));
        Legend legend{{strip, BlockColours(scene.timed, now).getLegendLabel()}};
        if (now.schedule.waves > 1)
            legend.push_back({{canvas.theme.border}, "tail: all blocks have started"});
        legend.push_back(makeTimeSourceEntry(scene.timed, now.schedule.source));
        paintLegend(canvas, layout.legend, legend);
        layout.notes.paint(canvas);
    }

    std::optional<Plane> getPlane(const Frame& frame) const override {
        return computeLayout(frame).parts.front().plane;
    }

    Selection hitTest(const Frame& frame, QPointF point) const override {
        const auto block = computeLayout(frame).parts.front().findBlockAt(point);
        return block && frame.scene.timesAreCurrent ? Selection(BlockSelection{*block}) : Selection();
    }

    HoverInfo getHoverInfo(const Frame& frame, QPointF point) const override {
        return {computeLayout(frame).notes.getToolTipAt(point)};
    }

    Selection moveSelection(const Frame& frame, QPoint by) const override {
        const auto block = findHighlightedBlock(frame.scene);
        return BlockSelection{block ? uint64_t(int64_t{*block} + by.x() + by.y()) : 0};
    }

    std::optional<QPointF> locateHighlight(const Frame& frame) const override {
        const auto block = findHighlightedBlock(frame.scene);
        if (!block) return std::nullopt;
        const BlockRun& run = frame.scene.timed.blocks->blocks.at(*block);
        const BlockRows rows = computeLayout(frame).parts.front();
        return QPointF((run.begin + run.end) / 2,
                       rows.plane.y.toContent(rows.getBlockRect(*block, run).center().y()));
    }

private:
    BlockLayout computeLayout(const Frame& frame) const {
        return {frame, frame.scene.getViewport(getName())};
    }
};

}  // namespace

const Figure& getBlockFigure() {
    static const BlockFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
