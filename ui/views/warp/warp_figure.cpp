#include <bit>

#include "views/warp/lane_mapping.h"
#include "views/warp/warp_figures.h"
#include "views/warp/warp_focus.h"

namespace launchscope::ui {
namespace {

QRectF getSlotRect(const QRectF& row, size_t index, size_t count) {
    const double width = row.width() / double(count);
    return QRectF(row.left() + double(index) * width, row.top(), width, row.height()).adjusted(1, 0, -1, 0);
}

void labelSlot(const Canvas& canvas, const QRectF& slot, const QString& label, const QColor& colour) {
    // The numbers of 32 narrow slots would run together.
    const Theme theme = canvas.theme.measureTextWidth("00") > slot.width() - 2
                            ? canvas.theme.withSmallerFont()
                            : canvas.theme;
    if (theme.measureTextWidth(label) <= slot.width() + 2)
        Canvas{canvas.painter, theme}.drawText(slot.adjusted(-2, 0, 2, 0), label, FontRole::Small, colour,
                                               Qt::AlignHCenter);
}

/// Draws the lanes in a row, above their target sectors, banks or branch paths.
struct WarpDrawing {
    explicit WarpDrawing(const Frame& frame)
        : focus(frame.scene),
          events(focus.getEvents()),
          eventIndex(focus.getEventIndex(events)),
          event(*events[eventIndex]),
          mapping(computeLaneMapping(*focus.log, event)),
          notes(frame.scene.theme, frame.box, makeNotes(frame.scene)) {
        const double line = frame.scene.theme.getLineHeight();
        const QRectF box = notes.getContentBox().adjusted(0, 2 * line + 4, 0, -line);
        const double height = std::clamp(box.height() / 6, line * 0.9, line * 2.2);
        lanes = {box.topLeft(), QSizeF(box.width(), height)};
        targets = {box.left(), std::max(lanes.bottom(), box.bottom() - height), box.width(), height};
    }

    std::vector<Note> makeNotes(const Scene& scene) const {
        std::vector<Note> all = makeLogNotes(scene, *focus.log);
        all.insert(all.begin(), {mapping.summary});
        return all;
    }

    QColor getColour(const Theme& theme, size_t target) const {
        return mapping.targets[target].wordCount > 1 ? theme.error : QColor(theme.getCategoryColour(target));
    }

    void paintTarget(const Canvas& canvas, size_t index) const {
        const Theme& theme = canvas.theme;
        const LaneMapping::Target& target = mapping.targets[index];
        const QRectF slot = getSlotRect(targets, index, mapping.targets.size());
        const QColor colour = getColour(theme, index);
        canvas.painter.fillRect(slot, theme.emptyCell);
        QRectF used = slot;
        used.setWidth(target.lanes != 0 ? slot.width() * target.usedFraction : 0);
        canvas.painter.fillRect(used, colour);
        labelSlot(canvas, slot, target.label,
                  used.width() > slot.width() / 2 ? getContrastingTextColour(colour) : theme.textColour);
        canvas.painter.save();
        canvas.painter.setRenderHint(QPainter::Antialiasing);
        canvas.painter.setPen(QPen(colour, 1.5));
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            if ((target.lanes >> lane & 1) == 0) continue;
            canvas.painter.drawLine(QPointF(getSlotRect(lanes, lane, kWarpSize).center().x(), lanes.bottom()),
                                    QPointF(slot.center().x(), slot.top()));
        }
        canvas.painter.restore();
        if (target.wordCount > 1) {
            canvas.drawBadge({slot.center().x(), slot.top() - theme.getLineHeight() / 2},
                             formatQString("×{}", target.wordCount), FontRole::Small, theme.error);
        }
    }

    void paintLane(const Canvas& canvas, uint32_t lane) const {
        const QRectF slot = getSlotRect(lanes, lane, kWarpSize);
        const auto target = std::ranges::find_if(
            mapping.targets, [&](const auto& candidate) { return (candidate.lanes >> lane & 1) != 0; });
        const QColor colour = target == mapping.targets.end()
                                  ? canvas.theme.accent
                                  : getColour(canvas.theme, size_t(target - mapping.targets.begin()));
        canvas.painter.fillRect(slot, event.has(lane) ? QBrush(colour) : canvas.getBrush(Mark::Idle));
        labelSlot(canvas, slot, QString::number(lane),
                  event.has(lane) ? getContrastingTextColour(colour) : canvas.theme.textColour);
    }

    WarpFocus focus;
    std::vector<const WarpEvent*> events;
    size_t eventIndex;
    const WarpEvent& event;
    LaneMapping mapping;
    Notes notes;
    QRectF lanes;
    QRectF targets;
};

class WarpFigure : public LogFigure {
public:
    std::string getName() const override { return "warp"; }
    QString getLabel() const override { return "Warp"; }

    QString getPlaceholderText(const Scene& scene) const override {
        const QString reason = LogFigure::getPlaceholderText(scene);
        return reason.isEmpty() && getLine(scene) == 0 ? "The block's log has no source line for this warp."
                                                       : reason;
    }

    int getLine(const Scene& scene) const override { return WarpFocus(scene).getLine(); }

    QString getTitle(const Scene& scene) const override {
        return formatQString("A warp's accesses and branches on line {}", getLine(scene));
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const WarpDrawing drawing(frame);
        const Theme& theme = canvas.theme;
        QString heading = formatQString(
            "Warp {} of {}: {} of 32 lanes active", drawing.focus.coordinates.warp,
            formatFocusedBlockName(frame.scene, drawing.focus), std::popcount(drawing.event.lanes));
        if (drawing.events.size() > 1)
            heading += formatQString(", instruction {} of {}", drawing.eventIndex + 1, drawing.events.size());
        paintLineHeading(canvas, frame, heading, drawing.event.line);
        for (size_t i = 0; i < drawing.mapping.targets.size(); ++i) drawing.paintTarget(canvas, i);
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) drawing.paintLane(canvas, lane);
        if (frame.scene.highlight.threads.end - frame.scene.highlight.threads.begin == 1)
            canvas.drawSelectionFrame(getSlotRect(drawing.lanes, drawing.focus.coordinates.lane, kWarpSize));
        canvas.drawText({drawing.targets.bottomLeft(), QSizeF(frame.box.width(), theme.getLineHeight())},
                        drawing.mapping.axis, FontRole::Small, theme.muted, Qt::AlignHCenter);
        drawing.notes.paint(canvas);
    }

    Selection hitTest(const Frame& frame, QPointF point) const override {
        const WarpDrawing drawing(frame);
        if (!drawing.lanes.contains(point)) return {};
        const auto lane = uint64_t((point.x() - drawing.lanes.left()) / drawing.lanes.width() * kWarpSize);
        const uint64_t thread =
            drawing.focus.threads.begin + uint64_t{drawing.focus.coordinates.warp} * kWarpSize + lane;
        return drawing.focus.threads.contains(thread) ? Selection(ThreadSelection{ThreadId(thread)})
                                                      : Selection();
    }

    Selection moveSelection(const Frame& frame, QPoint by) const override {
        return ThreadSelection{
            ThreadId(frame.scene.highlight.threads.begin + by.x() + int64_t{by.y()} * kWarpSize)};
    }
};

}  // namespace

const Figure& getWarpFigure() {
    static const WarpFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
