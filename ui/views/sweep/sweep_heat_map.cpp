#include <cmath>

#include "data/launch_format.h"
#include "graphics/chart.h"
#include "graphics/legend.h"
#include "graphics/tracks.h"
#include "metrics/performance.h"
#include "metrics/sweep_conclusions.h"
#include "views/sweep/sweep_chart.h"

namespace launchscope::ui {
namespace {

void setCellAxis(Chart& chart, QCPAxis& axis, const std::vector<Dim3>& values, const char* title) {
    std::vector<AxisTick> ticks;
    ticks.reserve(values.size());
    for (const Dim3& value : values) ticks.push_back({double(ticks.size()), toQString(formatSize(value))});
    axis.setRange(-0.5, double(values.size()) - 0.5);
    axis.setLabel(title);
    axis.grid()->setVisible(false);
    chart.setAxisTicks(axis, ticks);
}

QRectF getHeatMapLegendBox(const Frame& frame) {
    return getLegendBox(frame.scene.theme, frame.box, findBaselineSweep(frame.scene) ? 62 : 40);
}

QRectF getHeatMapChartBox(const Frame& frame) {
    return {frame.box.topLeft(), getHeatMapLegendBox(frame).topRight()};
}

/// Returns the corners of a point's cell in axis coordinates. Points are ordered by block size, then by grid.
std::pair<QPointF, QPointF> getCellCorners(const Sweep& sweep, size_t pointIndex) {
    const auto position = std::div(int(pointIndex), int(sweep.plan.grids.size()));
    return {{position.rem - 0.5, position.quot + 0.5}, {position.rem + 0.5, position.quot - 0.5}};
}

/// Sets up the axes, and returns each point's cell in canvas coordinates.
std::vector<QRectF> layOutHeatMap(Chart& chart, const Sweep& sweep) {
    setCellAxis(chart, *chart.yAxis, sweep.plan.values, "threads per block");
    setCellAxis(chart, *chart.xAxis, sweep.plan.grids, "blocks per grid");
    chart.computeLayout();
    std::vector<QRectF> cells;
    for (size_t i = 0; i < sweep.points.size(); ++i) {
        const auto [topLeft, bottomRight] = getCellCorners(sweep, i);
        cells.push_back(
            QRectF(chart.toPixel(topLeft.x(), topLeft.y()), chart.toPixel(bottomRight.x(), bottomRight.y()))
                .adjusted(1, 1, -1, -1));
    }
    return cells;
}

/// Paints the point's time, and below it in brackets the baseline's time for the same block and grid.
void labelHeatCell(const Canvas& canvas, const Scene& scene, QRectF cell, const SweepPoint& point,
                   const QColor& colour) {
    const auto formatPointTime = [](const SweepPoint& candidate) {
        const std::optional<Timing>& time = candidate.timings.gpuKernel;
        return time ? toQString(formatDuration(time->ms)).replace(' ', QChar::Nbsp) : "untimed";
    };
    const double minLabelHeight = canvas.theme.fontPixels * 0.75;
    if (const Sweep* baseline = findBaselineSweep(scene); baseline && cell.height() > 2 * minLabelHeight) {
        const auto baselinePoint = std::ranges::find_if(baseline->points, [&](const SweepPoint& candidate) {
            return candidate.value == point.value && candidate.request.grid == point.request.grid;
        });
        if (baselinePoint != baseline->points.end()) {
            const double line = std::min(cell.height() / 2, canvas.theme.getLineHeight());
            cell = {cell.left(), cell.center().y() - line, cell.width(), line};
            paintFittingLabel(canvas, cell.translated(0, line), "(" + formatPointTime(*baselinePoint) + ")",
                              colour);
        }
    }
    if (cell.height() > minLabelHeight) paintFittingLabel(canvas, cell, formatPointTime(point), colour);
}

/// The kernel times that the colour ramp spans.
struct HeatScale {
    explicit HeatScale(const Sweep& sweep) {
        for (const SweepPoint& point : sweep.points) {
            if (!point.timings.gpuKernel) continue;
            minMs = std::min(minMs, point.timings.gpuKernel->ms);
            maxMs = std::max(maxMs, point.timings.gpuKernel->ms);
        }
        // The colours span at least a factor of two, so that noise does not look like a finding.
        maxMs = std::max(maxMs, 2 * minMs);
    }

    QColor getColour(const Theme& theme, const SweepPoint& point) const {
        const std::optional<Timing>& time = point.timings.gpuKernel;
        return time ? theme.getRampColour(std::log(maxMs / time->ms) / std::log(maxMs / minMs))
                    : theme.emptyCell;
    }

    double minMs = HUGE_VAL;
    double maxMs = 0;
};

std::vector<QRectF> buildHeatMap(Chart& chart, const Scene& scene) {
    const HeatScale scale(*scene.sweep);
    std::vector<QRectF> cells = layOutHeatMap(chart, *scene.sweep);
    for (size_t i = 0; i < cells.size(); ++i) {
        const auto [topLeft, bottomRight] = getCellCorners(*scene.sweep, i);
        chart.addRectangle(topLeft, bottomRight, scale.getColour(scene.theme, scene.sweep->points[i]))
            .setPen(QPen(scene.theme.surface, 2));
    }
    return cells;
}

void paintHeatMap(const Canvas& canvas, const Frame& frame) {
    const Theme& theme = canvas.theme;
    const std::vector<SweepPoint>& points = frame.scene.sweep->points;
    const HeatScale scale(*frame.scene.sweep);
    const auto& [cells, recording] = getSweepChart(frame.scene, getHeatMapChartBox(frame), buildHeatMap);
    recording.paint(canvas);
    for (size_t i = 0; i < points.size(); ++i) {
        const QRectF& cell = cells[i];
        if (points[i].problem.empty()) {
            labelHeatCell(canvas, frame.scene, cell, points[i], scale.getColour(theme, points[i]));
        } else {
            canvas.painter.fillRect(cell, canvas.getBrush(Mark::Unwritten));
            if (cell.height() > theme.getLineHeight())
                canvas.drawBadge(cell.center(), getProblemLabel(points[i]), FontRole::Small, theme.error);
        }
        if (isLoaded(frame.scene, points[i])) canvas.drawSelectionFrame(cell);
    }
    Legend legend{{{canvas.getBrush(Mark::Unwritten)}, "wrong or refused: no time"}};
    if (const SweepPoint* fastest = findFastestPoint(*frame.scene.sweep)) {
        LegendEntry ramp{{},
                         formatQString("kernel alone, {} to {}, {}", formatDuration(scale.minMs),
                                       formatDuration(scale.maxMs),
                                       getEnumName(fastest->timings.gpuKernel.value_or(Timing()).source))};
        for (int step = 16; step >= 0; --step)
            ramp.swatches.emplace_back(QColor(theme.getRampColour(step / 16.0)));
        legend.insert(legend.begin(), ramp);
    }
    if (const Sweep* baseline = findBaselineSweep(frame.scene))
        legend.push_back({{},
                          toQString("in brackets: baseline, " +
                                    describeDifference(baseline->base, frame.scene.sweep->base))});
    paintLegend(canvas, getHeatMapLegendBox(frame), legend);
}

const SweepPoint* findHeatMapPoint(const Frame& frame, QPointF pixel) {
    const std::vector<QRectF>& cells =
        getSweepChart(frame.scene, getHeatMapChartBox(frame), buildHeatMap).layout;
    for (size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].contains(pixel)) return &frame.scene.sweep->points[i];
    }
    return nullptr;
}

}  // namespace

SweepPlot getHeatMapPlot() {
    return {paintHeatMap, findHeatMapPoint};
}

}  // namespace launchscope::ui
