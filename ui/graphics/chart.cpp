#include "graphics/chart.h"

#include <cmath>

#include "graphics/background_task.h"

namespace launchscope::ui {
namespace {

/// Labels the ticks of `Ticker` as durations.
template <class Ticker>
class DurationTicker : public Ticker {
    QString getTickLabel(double ms, const QLocale&, QChar, int) override { return formatAxisDuration(ms); }
};

/// QCPAxisTickerLog falls back to linear steps on a short range, whose labels then crowd together.
class DecadeTicker : public QCPAxisTicker {
    QVector<double> createTickVector(double /*step*/, const QCPRange& range) override {
        QVector<double> ticks;
        const int first = qFloor(std::log10(range.lower));
        const int last = qCeil(std::log10(range.upper));
        for (int decade = first; decade <= last; decade += 1 + (last - first) / (tickCount() + 2))
            ticks << std::pow(10.0, decade);
        return ticks;
    }
};

}  // namespace

Chart::Chart(const Theme& theme, const QRectF& box) : theme_(theme), origin_(box.topLeft()) {
    setViewport({{}, box.size().toSize().expandedTo({1, 1})});
    setBackground(Qt::NoBrush);
    axisRect()->setMinimumMargins({0, qCeil(theme.getLineHeight() / 2), theme.fontPixels, 0});
    axisRect()->setMinimumSize(1, 1);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setSubTicks(false);
        axis->setTickLength(0, 3);
        axis->setPadding(0);
        axis->setLabelPadding(1);
        axis->setTickLabelPadding(axis == xAxis ? 1 : 3);
        axis->setTickLabelFont(theme.getFont(FontRole::Small));
        axis->setTickLabelColor(theme.textColour);
        axis->setLabelFont(theme.getFont(FontRole::Small));
        axis->setLabelColor(theme.muted);
        axis->setBasePen(QPen(theme.border));
        axis->setTickPen(QPen(theme.border));
        axis->grid()->setPen(QPen(theme.emptyCell));
        axis->grid()->setZeroLinePen(QPen(theme.border));
    }
}

void Chart::setTimeAxis(QCPAxis& axis, double minMs, double maxMs, bool isLogarithmic) const {
    maxMs = std::max(maxMs, 1e-6);
    if (isLogarithmic) {
        axis.setScaleType(QCPAxis::stLogarithmic);
        axis.setRange(std::pow(10.0, std::floor(std::log10(std::clamp(minMs, 1e-7, maxMs) / 1.5))),
                      maxMs * 1.5);
        axis.setTicker(QSharedPointer<DurationTicker<DecadeTicker>>::create());
    } else {
        axis.setRange(0, maxMs * 1.08);
        axis.setTicker(QSharedPointer<DurationTicker<QCPAxisTicker>>::create());
    }
    const int emCount = (&axis == xAxis ? viewport().width() : viewport().height()) / theme_.fontPixels;
    axis.ticker()->setTickCount(std::clamp(emCount / (&axis == xAxis ? 7 : 3), 2, 7));
}

void Chart::setAxisTicks(QCPAxis& axis, const std::vector<AxisTick>& ticks) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const AxisTick& tick : ticks) ticker->addTick(tick.value, tick.label);
    axis.setTicker(ticker);
    updateLayout();
    const bool isHorizontal = &axis == xAxis;
    double previousEnd = -HUGE_VAL;
    for (const AxisTick& tick : ticks) {
        const double centre = axis.coordToPixel(tick.value) * axis.pixelOrientation();
        const double halfSize =
            (isHorizontal ? theme_.measureTextWidth(tick.label) + 8 : theme_.fontPixels) / 2;
        if (centre - halfSize < previousEnd) {
            ticker->addTick(tick.value, {});
        } else {
            previousEnd = centre + halfSize;
        }
    }
    if (isHorizontal && !ticks.empty()) {
        // The last label is centred on its tick, and must not be cut off at the edge.
        QMargins margins = axisRect()->minimumMargins();
        margins.setRight(margins.right() + std::max(0, qCeil(previousEnd) - viewport().width()));
        axisRect()->setMinimumMargins(margins);
    }
}

QCPItemRect& Chart::addRectangle(QPointF topLeft, QPointF bottomRight, const QColor& colour) {
    auto* rectangle = new QCPItemRect(this);
    rectangle->topLeft->setCoords(topLeft);
    rectangle->bottomRight->setCoords(bottomRight);
    rectangle->setPen(Qt::NoPen);
    rectangle->setBrush(colour);
    rectangle->setAntialiased(false);
    return *rectangle;
}

QRectF Chart::getPlotArea() const {
    return QRectF(axisRect()->rect()).translated(origin_);
}

QPointF Chart::toPixel(double x, double y) const {
    return origin_ + QPointF(xAxis->coordToPixel(x), yAxis->coordToPixel(y));
}

ChartRecording::ChartRecording(const Theme& theme, const QRectF& box,
                               const std::function<void(Chart&)>& build)
    : origin_(box.topLeft()) {
    runOnUiThread([&] {
        Chart chart(theme, box);
        build(chart);
        // QCustomPlot draws only through its own painter.
        QCPPainter recorder(&picture_);
        recorder.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
        chart.toPainter(&recorder, chart.viewport().width(), chart.viewport().height());
    });
}

void ChartRecording::paint(const Canvas& canvas) const {
    // A QPicture rescales itself on a device of another resolution.
    const double scale = double(picture_.logicalDpiX()) / canvas.painter.device()->logicalDpiX();
    canvas.painter.save();
    canvas.painter.translate(origin_);
    canvas.painter.scale(scale, scale);
    canvas.painter.drawPicture(QPointF(), picture_);
    canvas.painter.restore();
}

}  // namespace launchscope::ui
