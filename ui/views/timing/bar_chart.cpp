#include "views/timing/bar_chart.h"

#include "graphics/chart.h"

namespace launchscope::ui {
namespace {

void setBarTimeAxis(Chart& chart, const std::vector<ChartRow>& rows, bool logarithmic) {
    double minMs = HUGE_VAL;
    double maxMs = 0;
    for (const ChartRow& row : rows) {
        double sum = 0;
        for (const ChartRow::Part& part : row.parts) sum += part.ms;
        if (sum > 0) minMs = std::min(minMs, sum);
        maxMs = std::max({maxMs, sum, row.timing ? row.timing->highMs : 0});
    }
    chart.setTimeAxis(*chart.xAxis, minMs, maxMs, logarithmic);
}

/// The plot takes ownership of what is added to it.
void addRow(QCustomPlot& plot, const ChartRow& row, double key, double width, double minBarMs,
            const Theme& theme) {
    QCPBars* below = nullptr;
    for (const ChartRow::Part& part : row.parts) {
        auto* bars = new QCPBars(plot.yAxis, plot.xAxis);
        bars->addData(key, std::max(part.ms, minBarMs));
        bars->setWidth(width);
        bars->setPen(Qt::NoPen);
        bars->setBrush(part.colour);
        bars->setBaseValue(plot.xAxis->range().lower);
        bars->setStackingGap(0);
        if (below) bars->moveAbove(below);
        below = bars;
    }
    if (!row.timing || row.timing->samples == 0 || !below) return;
    auto* spread = new QCPErrorBars(plot.yAxis, plot.xAxis);
    spread->setDataPlottable(below);
    spread->addData(row.timing->ms - row.timing->lowMs, row.timing->highMs - row.timing->ms);
    spread->setPen(QPen(theme.textColour, 1.2));
    spread->setSymbolGap(0);
    spread->setWhiskerWidth(7);
}

}  // namespace

void paintBarChart(const Canvas& canvas, const QRectF& box, double axisHeight,
                   const std::vector<ChartRow>& rows, bool logarithmic, double footer) {
    const int side = canvas.theme.fontPixels * 2;  // Room for the outermost tick labels.
    ChartRecording(canvas.theme, box.adjusted(-side, 0, side, axisHeight), [&](Chart& chart) {
        chart.axisRect()->setAutoMargins(QCP::msNone);
        chart.axisRect()->setMargins({side, 0, side, int(axisHeight)});
        chart.yAxis->setVisible(false);
        chart.yAxis->setRange(-0.5, double(rows.size()) - 0.5);
        chart.yAxis->setRangeReversed(true);
        setBarTimeAxis(chart, rows, logarithmic);
        const double minBarMs = logarithmic ? 0 : chart.xAxis->range().upper * 2 / box.width();
        const double slack = footer * double(rows.size()) / box.height();
        for (size_t i = 0; i < rows.size(); ++i)
            addRow(chart, rows[i], double(i) - slack / 2, 0.72 * (1 - slack), minBarMs, canvas.theme);
    }).paint(canvas);
}

}  // namespace launchscope::ui
