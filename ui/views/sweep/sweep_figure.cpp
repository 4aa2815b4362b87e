#include "views/sweep/sweep_figure.h"

#include "graphics/notes.h"
#include "metrics/performance.h"
#include "metrics/sweep_conclusions.h"
#include "scene/description.h"
#include "views/sweep/sweep_plots.h"

namespace launchscope::ui {
namespace {

SweepPlot getSweepPlot(const Sweep& sweep) {
    if (sweep.plan.over == SweepAxis::Best) return getRankingPlot();
    return sweep.plan.over == SweepAxis::BlockByGrid ? getHeatMapPlot() : getCurvePlot();
}

Notes makeSweepNotes(const Frame& frame) {
    const Sweep& sweep = *frame.scene.sweep;
    std::vector<Note> notes;
    // A conclusion from an incomplete sweep could be wrong.
    if (!sweep.finished)
        notes.push_back({toQString("Sweeping… " + formatCount(sweep.points.size(), "point") + " so far.")});
    for (const std::string& message : sweep.finished ? listConclusions(sweep) : std::vector<std::string>())
        notes.push_back({toQString(message)});
    notes.push_back({toQString(sweep.note), Note::Kind::Detail});
    notes.push_back({toQString(describeSweepTimingSource(sweep)), Note::Kind::Caveat});
    return {frame.scene.theme, frame.box, notes};
}

QString describePoint(const Sweep& sweep, const SweepPoint& point) {
    QString text = toQString(formatPointLabel(sweep, point));
    if (!point.problem.empty()) return text + "\n" + toQString(point.problem);
    for (const TimingKind& kind : kTimingKinds) {
        if (const auto& time = point.timings.*kind.field)
            text += formatQString("\n{}: {}, {}", kind.label, formatDuration(time->ms),
                                  getEnumName(time->source));
    }
    if (const auto rate = computePointThroughput(sweep, point))
        text += toQString("\nKernel: " + rate->text());
    return text;
}

class SweepFigure : public Figure {
public:
    std::string getName() const override { return "sweep"; }
    QString getLabel() const override { return "Sweep"; }

    QString getTitle(const Scene& scene) const override {
        if (scene.sweep->plan.over == SweepAxis::Best) return "The fastest correct launches, end to end";
        return formatQString("{} against {}",
                             scene.sweep->getTimingField() == &Timings::gpuKernel ? "Kernel time" : "Time",
                             getSweepAxisName(*scene.sweep));
    }

    QString getCaption(const Scene& scene) const override {
        return scene.sweep ? toQString("Starting from " + formatCaption(scene.sweep->base))
                           : Figure::getCaption(scene);
    }

    QString getPlaceholderText(const Scene& scene) const override {
        if (!scene.sweep) {
            const QString reason = Figure::getPlaceholderText(scene);
            return reason.isEmpty() ? "A sweep repeats this launch with different values of one setting, "
                                      "and plots the times."
                                    : reason;
        }
        if (!scene.sweep->points.empty()) return {};
        return scene.sweep->finished ? toQString("The sweep has no points. " + scene.sweep->note)
                                     : "Sweeping…";
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Notes notes = makeSweepNotes(frame);
        getSweepPlot(*frame.scene.sweep).paint(canvas, {frame.scene, notes.getContentBox()});
        notes.paint(canvas);
    }

    HoverInfo getHoverInfo(const Frame& frame, QPointF pixel) const override {
        const Sweep& sweep = *frame.scene.sweep;
        const Notes notes = makeSweepNotes(frame);
        if (const SweepPoint* point =
                getSweepPlot(sweep).findPoint({frame.scene, notes.getContentBox()}, pixel))
            return {describePoint(sweep, *point), point->request};
        const QString text = notes.getToolTipAt(pixel);
        return {text.isEmpty() ? text : text + "\n" + getCaption(frame.scene)};
    }
};

}  // namespace

const Figure& getSweepFigure() {
    static const SweepFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
