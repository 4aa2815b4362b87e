#include <cmath>
#include <ranges>

#include "data/launch_format.h"
#include "graphics/chart.h"
#include "graphics/legend.h"
#include "metrics/performance.h"
#include "metrics/sweep_conclusions.h"
#include "views/sweep/sweep_chart.h"

namespace launchscope::ui {
namespace {

struct Series {
    std::optional<Timing> Timings::* field;
    const char* label;
    int category;
};

std::vector<Series> getSeries(const Sweep& sweep) {
    std::vector<Series> all{{&Timings::cpuSerial, "CPU, 1 thread", 2},
                            {&Timings::cpuParallel, "CPU, all cores", 3},
                            {&Timings::gpuTotal, "GPU, end to end", 0},
                            {&Timings::gpuKernel, "GPU, kernel alone", 1}};
    if (!sweep.affectsCpuTimes())
        std::erase_if(all, [&](const Series& series) { return series.field != sweep.getTimingField(); });
    return all;
}

/// Maps a value of 0, which is valid for work, to 0.25, because the axis is logarithmic.
double toAxisValue(const Dim3& value) {
    return std::max(0.25, double(value.volume()));
}

QString formatShortSize(const Dim3& size) {
    if (size.rank() > 1 || size.x < 4096 || size.x % 1024 != 0) return toQString(formatSize(size));
    return size.x % (1U << 20) == 0 ? formatQString("{}Mi", size.x >> 20)
                                    : formatQString("{}Ki", size.x >> 10);
}

void setSweepTimeAxis(Chart& chart, const Scene& scene) {
    double minMs = HUGE_VAL;
    double maxMs = 0;
    for (const Sweep* sweep : {scene.sweep.get(), findBaselineSweep(scene)}) {
        for (size_t i = 0; sweep && i < sweep->points.size(); ++i) {
            for (const Series& series : getSeries(*sweep)) {
                const auto& time = sweep->points[i].timings.*series.field;
                minMs = std::min(minMs, time ? time->ms : minMs);
                maxMs = std::max(maxMs, time ? std::max(time->ms, time->highMs) : 0);
            }
        }
    }
    chart.yAxis->setVisible(maxMs > 0);
    if (maxMs == 0) return;
    const bool isLogarithmic = scene.sweep->affectsCpuTimes() || maxMs > 20 * minMs;
    chart.setTimeAxis(*chart.yAxis, minMs, maxMs, isLogarithmic);
    chart.yAxis->setLabel(isLogarithmic ? "time (log scale)" : "time");
}

void layOutCurveAxes(Chart& chart, const Scene& scene) {
    setSweepTimeAxis(chart, scene);
    std::vector<AxisTick> ticks;
    for (const Dim3& value : scene.sweep->plan.values)
        ticks.push_back({toAxisValue(value), formatShortSize(value)});
    const double margin = std::max(1.1, std::pow(ticks.back().value / ticks.front().value, 0.04));
    chart.xAxis->setScaleType(QCPAxis::stLogarithmic);
    chart.xAxis->setRange(ticks.front().value / margin, ticks.back().value * margin);
    chart.xAxis->setLabel(toQString(getSweepAxisName(*scene.sweep)));
    chart.setAxisTicks(*chart.xAxis, ticks);
    chart.computeLayout();
}

QRectF getCurveLegendBox(const Frame& frame) {
    const int ems = frame.scene.sweep->affectsCpuTimes() ? (findBaselineSweep(frame.scene) ? 68 : 54) : 36;
    return getLegendBox(frame.scene.theme, frame.box, ems);
}

QRectF getCurveChartBox(const Frame& frame) {
    return {frame.box.topLeft(), getCurveLegendBox(frame).topRight()};
}

/// A point without a time breaks the line. Returns whether any point has a time.
bool addSeries(Chart& chart, const Theme& theme, const Sweep& sweep, const Series& series, bool isBaseline) {
    const QColor colour(theme.getCategoryColour(series.category));
    QCPGraph* graph = chart.addGraph();
    graph->setAdaptiveSampling(false);
    graph->setPen(QPen(colour, isBaseline ? 1.5 : 2.5, isBaseline ? Qt::DashLine : Qt::SolidLine));
    graph->setScatterStyle(
        {QCPScatterStyle::ssCircle, QPen(Qt::NoPen), QBrush(colour), isBaseline ? 4.0 : 7.0});
    auto* spread = new QCPErrorBars(chart.xAxis, chart.yAxis);
    spread->setDataPlottable(graph);
    spread->setPen(QPen(colour, 1.2));
    spread->setAntialiased(true);
    spread->setSymbolGap(0);
    bool hasTime = false;
    for (const SweepPoint& point : sweep.points) {
        const std::optional<Timing>& time = point.timings.*series.field;
        const bool hasSpread = time && time->samples != 0 && !isBaseline;
        graph->addData(toAxisValue(point.value), time ? time->ms : qQNaN());
        spread->addData(hasSpread ? time->ms - time->lowMs : qQNaN(),
                        hasSpread ? time->highMs - time->ms : qQNaN());
        hasTime |= time.has_value();
    }
    return hasTime;
}

/// Adds a ring around a point and, if `hasDropLine`, a dotted line from it down to the axis.
void addRing(Chart& chart, const Theme& theme, double value, double ms, bool hasDropLine) {
    QCPGraph* ring = chart.addGraph();
    ring->addData(value, ms);
    ring->setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme.textColour, 2), Qt::NoBrush, 14});
    if (!hasDropLine) return;
    auto* line = new QCPItemLine(&chart);
    line->start->setCoords(value, ms);
    line->end->setCoords(value, chart.yAxis->range().lower);
    line->setPen(QPen(theme.textColour, 1, Qt::DotLine));
}

QColor getLoadedPointColour(const Theme& theme) {
    return blendColours(theme.surface, theme.accent, 0.16);
}

/// The items painted over and around the chart, in canvas coordinates.
struct CurveAnnotations {
    QRectF plotArea;
    std::vector<QRectF> columns;                        ///< One for each point.
    std::optional<std::pair<QPointF, double>> fastest;  ///< Its position and milliseconds.
    Legend legend;
};

CurveAnnotations buildCurves(Chart& chart, const Scene& scene) {
    const Sweep& sweep = *scene.sweep;
    layOutCurveAxes(chart, scene);
    CurveAnnotations annotations{chart.getPlotArea()};
    for (const SweepPoint& point : sweep.points) {
        annotations.columns.emplace_back(chart.toPixel(toAxisValue(point.value), 1).x() - 8,
                                         annotations.plotArea.top(), 16, annotations.plotArea.height());
    }
    for (const Series& series : getSeries(sweep)) {
        if (const Sweep* baseline = findBaselineSweep(scene))
            addSeries(chart, scene.theme, *baseline, series, true);
        if (addSeries(chart, scene.theme, sweep, series, false))
            annotations.legend.push_back(
                {{QColor(scene.theme.getCategoryColour(series.category))}, series.label});
    }
    if (!sweep.finished) return annotations;
    for (const Crossover& crossover : findCrossovers(sweep)) {
        if (crossover.kind == Crossover::Kind::From)
            addRing(chart, scene.theme, crossover.value, crossover.ms, true);
    }
    if (const SweepPoint* fastest = sweep.affectsCpuTimes() ? nullptr : findFastestPoint(sweep)) {
        const double ms = (fastest->timings.*sweep.getTimingField()).value_or(Timing()).ms;
        addRing(chart, scene.theme, toAxisValue(fastest->value), ms, false);
        annotations.fastest = {chart.toPixel(toAxisValue(fastest->value), ms), ms};
    }
    return annotations;
}

void paintCurves(const Canvas& canvas, const Frame& frame) {
    const Theme& theme = canvas.theme;
    const Sweep& sweep = *frame.scene.sweep;
    const auto& [annotations, recording] = getSweepChart(frame.scene, getCurveChartBox(frame), buildCurves);
    bool hasLoadedPoint = false;
    for (const auto& [point, column] : std::views::zip(sweep.points, annotations.columns)) {
        if (isLoaded(frame.scene, point)) {
            canvas.painter.fillRect(column.adjusted(-3, 0, 3, 0), getLoadedPointColour(theme));
            hasLoadedPoint = true;
        }
        if (!point.problem.empty()) canvas.painter.fillRect(column, canvas.getBrush(Mark::Unwritten));
    }
    recording.paint(canvas);
    for (const auto& [point, column] : std::views::zip(sweep.points, annotations.columns)) {
        if (!point.problem.empty())
            canvas.drawCallout(column.center(), annotations.plotArea, getProblemLabel(point), theme.error);
    }
    if (const auto& fastest = annotations.fastest)
        canvas.drawCallout(fastest->first, annotations.plotArea,
                           toQString("fastest: " + formatDuration(fastest->second)), theme.textColour);

    Legend legend = annotations.legend;
    if (!legend.empty() && describeSweepTimingSource(sweep).empty()) legend.push_back({{}, "measured"});
    if (std::ranges::count(findCrossovers(sweep), Crossover::Kind::From, &Crossover::kind) != 0)
        legend.push_back({{}, "○ crossover"});
    if (hasLoadedPoint) legend.push_back({{getLoadedPointColour(theme)}, "this launch"});
    if (const Sweep* baseline = findBaselineSweep(frame.scene))
        legend.push_back(
            {{}, toQString("dashed: baseline, " + describeDifference(baseline->base, sweep.base))});
    paintLegend(canvas, getCurveLegendBox(frame), legend);
}

const SweepPoint* findCurvePoint(const Frame& frame, QPointF pixel) {
    const CurveAnnotations& layout = getSweepChart(frame.scene, getCurveChartBox(frame), buildCurves).layout;
    const auto getDistance = [&](const QRectF& column) { return std::abs(column.center().x() - pixel.x()); };
    const auto nearest = std::ranges::min_element(layout.columns, {}, getDistance);
    if (!layout.plotArea.contains(pixel) || getDistance(*nearest) >= 20) return nullptr;
    return &frame.scene.sweep->points[nearest - layout.columns.begin()];
}

}  // namespace

SweepPlot getCurvePlot() {
    return {paintCurves, findCurvePoint};
}

}  // namespace launchscope::ui
