#include "metrics/sweep_conclusions.h"
#include "views/sweep/sweep_plots.h"
#include "views/timing/timing_figure.h"

namespace launchscope::ui {
namespace {

/// The fastest points that fit the frame, followed by the original launch.
struct Ranking {
    std::vector<const SweepPoint*> points;
    QRectF box;

    explicit Ranking(const Frame& frame) : box(frame.box) {
        const Sweep& sweep = *frame.scene.sweep;
        const double line = frame.scene.theme.getLineHeight();
        box.setHeight(std::max(1.0, box.height() - line - 2));
        for (const SweepPoint& point : sweep.points) {
            const auto isSameLaunch = [&](const SweepPoint* other) { return other->launch == point.launch; };
            if (point.timings.gpuTotal && !isSameLaunch(&sweep.current) &&
                std::ranges::none_of(points, isSameLaunch))
                points.push_back(&point);
        }
        std::ranges::stable_sort(points, {}, [](const SweepPoint* point) {
            return point->timings.gpuTotal.value_or(Timing()).ms;
        });
        points.resize(std::min(points.size(), size_t(std::clamp(box.height() / line - 1, 1.0, 7.0))));
        points.push_back(&sweep.current);
    }
};

void paintRanking(const Canvas& canvas, const Frame& frame) {
    const Sweep& sweep = *frame.scene.sweep;
    const Ranking ranking(frame);
    std::vector<ChartRow> rows;
    for (const SweepPoint* point : ranking.points) {
        const bool current = point == &sweep.current;
        const std::optional<Timing>& time = point->timings.gpuTotal;
        ChartRow row{.label = (current ? "original: " : "") + toQString(formatPointLabel(sweep, *point)),
                     .timing = time};
        if (time) {
            row.parts = {{time->ms, current ? canvas.theme.muted
                                            : QColor(canvas.theme.getCategoryColour(
                                                  point == &findBestPoint(sweep) ? 2 : 0))}};
            row.valueLabel = toQString(formatDuration(time->ms));
        }
        row.detail = time                     ? toQString(getEnumName(time->source))
                     : point->problem.empty() ? "not timed"
                                              : getProblemLabel(*point);
        rows.push_back(row);
    }
    paintTimedRows(canvas, ranking.box, rows, false);
}

const SweepPoint* findRankedPoint(const Frame& frame, QPointF pixel) {
    const Ranking ranking(frame);
    const auto row =
        size_t((pixel.y() - ranking.box.top()) / ranking.box.height() * double(ranking.points.size()));
    return ranking.box.contains(pixel) && row < ranking.points.size() ? ranking.points[row] : nullptr;
}

}  // namespace

SweepPlot getRankingPlot() {
    return {paintRanking, findRankedPoint};
}

}  // namespace launchscope::ui
