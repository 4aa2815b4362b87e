#include "views/cells/raster.h"

#include <QPaintEngine>
#include <algorithm>

namespace launchscope::ui {
namespace {

/// Qt's raster engine sends each tall translucent fill to its thread pool, whose wake-up takes longer than
/// the fill. For that engine, this draws one short strip of the lines and repeats it down `box`.
void paintVerticalLines(const Canvas& canvas, const Axis& axis, const QRectF& box, double width,
                        QColor colour) {
    const auto paintLines = [&](QPainter& painter, double top, double height) {
        for (int64_t column = axis.getFirstCell() + 1; column < axis.getEndCell(); ++column)
            painter.fillRect(QRectF(axis.toPixel(double(column)), top, width, height), colour);
    };
    QPainter& painter = canvas.painter;
    if (painter.paintEngine()->type() != QPaintEngine::Raster || canvas.getScale() != 1)
        return paintLines(painter, box.top(), box.height());
    constexpr int kRows = 32;
    const QRect whole = box.toRect();
    QImage strip(whole.width() + 1, kRows, QImage::Format_ARGB32_Premultiplied);
    strip.fill(Qt::transparent);
    QPainter stripPainter(&strip);
    stripPainter.setRenderHints(painter.renderHints());
    stripPainter.translate(-whole.left(), 0);
    paintLines(stripPainter, 0, kRows);
    stripPainter.end();
    for (int top = whole.top(); top <= whole.bottom(); top += kRows)
        painter.drawImage(whole.left(), top, strip, 0, 0, -1, std::min(kRows, whole.bottom() + 1 - top));
}

}  // namespace

Samples::Samples(const Axis& axis, int pixels, double scale, int sampleSize) {
    const int stride = axis.unit * scale < sampleSize ? sampleSize : 1;
    for (int pixel = 0; pixel < pixels; pixel += stride) {
        const auto cell =
            int64_t(std::min(axis.toContent(axis.begin + (pixel + 0.5) / scale), axis.extent - 1));
        if (!cells.empty() && cells.back() == cell) continue;
        cells.push_back(cell);
        edges.push_back(pixel);
    }
    edges.push_back(pixels);
}

void paintCellBorders(const Canvas& canvas, const Plane& plane) {
    const double side = std::min(plane.x.unit, plane.y.unit);
    if (side * std::min(1.0, canvas.getScale()) < 5) return;
    QColor colour = canvas.theme.surface;
    colour.setAlpha(side < 9 ? 90 : side < 24 ? 150 : 255);
    // Whole device pixels, or lines would differ in width.
    const double width =
        std::max(1.0, std::floor(canvas.getScale() * (side < 24 ? 0.8 : 1.6))) / canvas.getScale();
    const QRectF box = plane.getBox() & plane.getRect(0, 0, plane.x.extent, plane.y.extent);
    paintVerticalLines(canvas, plane.x, box, width, colour);
    for (int64_t row = plane.y.getFirstCell() + 1; row < plane.y.getEndCell(); ++row)
        canvas.painter.fillRect(QRectF(box.left(), plane.y.toPixel(double(row)), box.width(), width), colour);
}

}  // namespace launchscope::ui
