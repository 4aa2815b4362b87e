#include "views/warp/step_panels.h"
#include "views/warp/warp_figures.h"
#include "views/warp/warp_focus.h"

namespace launchscope::ui {
namespace {

/// Paints the load counts as bars: solid up to `now`, and pale up to `all`. Returns the rest of `box`.
QRectF paintCounters(const Canvas& canvas, QRectF box, const MemoryOperationCounts& now,
                     const MemoryOperationCounts& all) {
    const Theme& theme = canvas.theme;
    const auto maxLoadCount = double(std::max({all.globalLoads, all.sharedLoads, uint64_t{1}}));
    const QString widest = toQString(formatGroupedInteger(uint64_t(maxLoadCount)));
    const double labelWidth =
        theme.measureTextWidth("Shared loads: " + widest + " of " + widest, FontRole::Strong) + 12;
    const auto paint = [&](const char* name, uint64_t MemoryOperationCounts::* count, const QColor& colour) {
        const QRectF row(box.topLeft(), QSizeF(box.width(), theme.getLineHeight()));
        box.setTop(row.bottom());
        canvas.drawText(row,
                        formatQString("{}: {} of {}", name, formatGroupedInteger(now.*count),
                                      formatGroupedInteger(all.*count)),
                        FontRole::Strong, theme.textColour);
        const auto getBarRect = [&](const MemoryOperationCounts& traffic) {
            return QRectF(row.left() + labelWidth, row.top() + 3,
                          std::max(0.0, row.width() - labelWidth) * double(traffic.*count) / maxLoadCount,
                          row.height() - 6);
        };
        canvas.painter.fillRect(getBarRect(all), blendColours(theme.surface, colour, 0.3));
        canvas.painter.fillRect(getBarRect(now), colour);
    };
    paint("Global loads", &MemoryOperationCounts::globalLoads, theme.getCategoryColour(6));
    if (all.sharedLoads != 0)
        paint("Shared loads", &MemoryOperationCounts::sharedLoads, theme.getCategoryColour(2));
    return box;
}

QString formatStepHeading(const Scene& scene, const WarpFocus& focus) {
    const size_t completedSteps = focus.getCompletedStepCount();
    const std::vector<BlockStep>& steps = focus.log->steps;
    const char* status = completedSteps == 0                 ? ": nothing has run"
                         : steps[completedSteps - 1].barrier ? ": all warps reach the barrier"
                         : completedSteps == steps.size()    ? ": it has finished"
                                                             : "";
    return formatQString("Step {} of {} in {}{}", formatGroupedInteger(completedSteps),
                         formatGroupedInteger(steps.size()), formatFocusedBlockName(scene, focus), status);
}

class StepsFigure : public LogFigure {
public:
    std::string getName() const override { return "steps"; }
    QString getLabel() const override { return "Steps"; }
    QString getTitle(const Scene&) const override { return "One block, step by step"; }

    int getLine(const Scene& scene) const override {
        const WarpFocus focus(scene);
        return focus.getCompletedStepCount() == 0 ? 0
                                                  : focus.log->steps[focus.getCompletedStepCount() - 1].line;
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const WarpFocus focus(scene);
        const BlockLog& log = *focus.log;
        const size_t completedSteps = focus.getCompletedStepCount();
        const MemoryOperationCounts now = countMemoryOperations(log, completedSteps);
        std::vector<Note> stepNotes = makeLogNotes(scene, log);
        stepNotes.insert(
            stepNotes.begin(),
            {formatQString("Global stores: {}. Shared stores: {}. Barriers: {}.",
                           formatGroupedInteger(now.globalStores), formatGroupedInteger(now.sharedStores),
                           formatGroupedInteger(now.barriers)),
             Note::Kind::Detail});
        const QRectF below = paintCounters(
            canvas, paintLineHeading(canvas, frame, formatStepHeading(scene, focus), getLine(scene)), now,
            countMemoryOperations(log, log.steps.size()));
        const Notes notes(canvas.theme, below, stepNotes);
        const QRectF legend = getLegendBox(canvas.theme, notes.getContentBox(), 32);
        paintPanels(canvas, notes.getContentBox().adjusted(0, 0, 0, -legend.height()),
                    makeStepPanels(scene, log, completedSteps));
        paintLegend(canvas, legend, makeStepLegend(canvas.theme, log, completedSteps));
        notes.paint(canvas);
    }
};

}  // namespace

const Figure& getStepsFigure() {
    static const StepsFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
