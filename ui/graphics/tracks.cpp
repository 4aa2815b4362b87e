#include "graphics/tracks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace launchscope::ui {
namespace {

constexpr double kMinBarPixels = 3;

std::span<const Bar> getBarsEndingAfter(std::span<const Bar> bars, double time) {
    return {std::ranges::upper_bound(bars, time, {}, [](const Bar& bar) { return bar.time.end; }),
            bars.end()};
}

/// Returns a bit mask of the kinds in `bars`. It samples only the first bars, because pipelines repeat after
/// a few operations.
uint32_t getKindMask(std::span<const Bar> bars) {
    uint32_t kinds = 0;
    for (const Bar& bar : bars.first(std::min<size_t>(bars.size(), 16))) kinds |= 1U << bar.kind;
    return kinds;
}

struct MergedBars {
    Interval time;
    uint32_t kinds = 0;
};

void paintMergedBars(const Canvas& canvas, const MergedBars& merged, const Axis& time, const QRectF& row,
                     const BarStyle& style) {
    if (merged.kinds == 0) return;
    QRectF strip = getIntervalRect(merged.time, time, row);
    strip.setHeight(strip.height() / std::popcount(merged.kinds));
    for (uint32_t kinds = merged.kinds; kinds != 0; kinds &= kinds - 1) {
        canvas.painter.fillRect(strip, style.colours[std::countr_zero(kinds)]);
        strip.translate(0, strip.height());
    }
}

void paintBar(const Canvas& canvas, const Bar& bar, const Axis& time, const QRectF& row,
              const BarStyle& style) {
    const QRectF rect = getIntervalRect(bar.time, time, row).adjusted(0, 0, -1, 0);
    const QColor& colour = style.colours[bar.kind];
    canvas.painter.fillRect(rect, colour);
    if (rect.width() < canvas.theme.fontPixels || rect.height() < canvas.theme.fontPixels) return;
    paintFittingLabel(canvas, rect, style.label(bar), colour);
}

}  // namespace

void paintFittingLabel(const Canvas& canvas, const QRectF& rect, const QString& label,
                       const QColor& background) {
    for (QString text = label; !text.isEmpty(); text = text.section(' ', 1)) {
        if (canvas.theme.measureTextWidth(text) + 4 < rect.width())
            return canvas.drawText(rect, text, FontRole::Small, getContrastingTextColour(background),
                                   Qt::AlignHCenter);
    }
}

QRectF getIntervalRect(const Interval& interval, const Axis& time, const QRectF& row) {
    const double left = std::max(time.toPixel(interval.begin), row.left() - 8);
    const double right = std::min(time.toPixel(interval.end), row.right() + 8);
    return {left, row.top(), std::max(right - left, 1.5), row.height()};
}

void paintTrack(const Canvas& canvas, const Track& track, const Axis& time, const QRectF& row,
                const BarStyle& style) {
    const double minBarTime = kMinBarPixels / time.unit;
    MergedBars merged;
    for (auto bars = getBarsEndingAfter(track.bars, time.first);
         !bars.empty() && bars.front().time.begin < time.getVisibleEnd();) {
        const Bar& bar = bars.front();
        if (bar.time.length() >= minBarTime) {
            paintBar(canvas, bar, time, row, style);
            bars = bars.subspan(1);
            continue;
        }
        const size_t count =
            std::max<size_t>(1, bars.size() - getBarsEndingAfter(bars, bar.time.begin + minBarTime).size());
        const MergedBars next{{bar.time.begin, bars[count - 1].time.end}, getKindMask(bars.first(count))};
        if (next.kinds == merged.kinds && (next.time.begin - merged.time.end) * time.unit < 1) {
            merged.time.end = next.time.end;
        } else {
            paintMergedBars(canvas, std::exchange(merged, next), time, row, style);
        }
        bars = bars.subspan(count);
    }
    paintMergedBars(canvas, merged, time, row, style);
}

const Bar* findBarAt(const Track& track, const Axis& time, double x) {
    for (const double tolerance : {0.0, kMinBarPixels}) {
        const auto bars = getBarsEndingAfter(track.bars, time.toContent(x - tolerance));
        if (!bars.empty() && bars.front().time.begin <= time.toContent(x + tolerance)) return &bars.front();
    }
    return nullptr;
}

void paintTimeAxis(const Canvas& canvas, const Axis& time, double top, const QRectF& box) {
    const Theme& theme = canvas.theme;
    const double step = computeTickStep(theme.fontPixels * 6.5 / time.unit);
    const double scale = time.getVisibleEnd() >= 2e6 ? 1e6 : time.getVisibleEnd() >= 2e3 ? 1e3 : 1;
    const char* unit = scale == 1e6 ? "s" : scale == 1e3 ? "ms" : "µs";
    const int decimals = std::max(0, int(std::ceil(-std::log10(step / scale) - 1e-9)));
    for (auto tick = int64_t(std::ceil(time.first / step)); double(tick) * step <= time.getVisibleEnd();
         ++tick) {
        const double x = time.toPixel(double(tick) * step);
        canvas.painter.fillRect(QRectF(x, top, 1, box.top() - top + 3), theme.border);
        const QString text = formatQString("{:.{}f} {}", double(tick) * step / scale, decimals, unit);
        const double width = theme.measureTextWidth(text);
        if (x + width / 2 <= box.right())
            canvas.drawText({x - width / 2, box.top() + 2, width + 1, box.height()}, text, FontRole::Small,
                            theme.muted);
    }
}

}  // namespace launchscope::ui
