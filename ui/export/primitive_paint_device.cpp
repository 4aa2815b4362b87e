#include "export/primitive_paint_device.h"

#include <QPainterPath>
#include <QPicture>

namespace launchscope::ui {

PrimitivePaintDevice::PrimitivePaintDevice(QSize size)
    : QPaintEngine(PrimitiveTransform | PixmapTransform | PainterPaths | AlphaBlend | Antialiasing |
                   ConstantOpacity | PaintOutsidePaintEvent),
      size_(size) {}

QRectF PrimitivePaintDevice::getClipBounds() const {
    QRectF clip({}, size_);
    if (painter()->hasClipping()) clip &= painter()->deviceTransform().mapRect(painter()->clipBoundingRect());
    if (!systemClip().isEmpty()) clip &= QRectF(systemClip().boundingRect());
    return clip;
}

int PrimitivePaintDevice::metric(PaintDeviceMetric metric) const {
    switch (metric) {
        case PdmWidth: return size_.width();
        case PdmHeight: return size_.height();
        case PdmDepth: return 32;
        case PdmDevicePixelRatio: return 1;
        case PdmDevicePixelRatioScaled: return int(devicePixelRatioFScale());
        default: return QPicture().logicalDpiX();  // The screen resolution, at which text is measured.
    }
}

void PrimitivePaintDevice::drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) {
    QPainterPath path;
    path.addPolygon(QPolygonF(QList<QPointF>(points, points + count)));
    if (mode != PolylineMode) path.closeSubpath();
    writePath(path, mode == PolylineMode ? QBrush() : state->brush());
}

void PrimitivePaintDevice::drawPixmap(const QRectF& box, const QPixmap& pixmap, const QRectF& part) {
    drawImage(box, pixmap.toImage(), part, Qt::AutoColor);
}

void ForwardingPaintDevice::writePath(const QPainterPath& path, const QBrush& fill) {
    prepareTarget().setBrush(fill);
    target_.drawPath(path);
}

void ForwardingPaintDevice::drawImage(const QRectF& box, const QImage& image, const QRectF& part,
                                      Qt::ImageConversionFlags flags) {
    prepareTarget().drawImage(box, image, part, flags);
}

void ForwardingPaintDevice::drawTextItem(const QPointF& origin, const QTextItem& item) {
    prepareTarget().drawTextItem(origin, item);
}

QPainter& ForwardingPaintDevice::prepareTarget() {
    if (const QRectF clip = getClipBounds(); clip != clip_) {
        clip_ = clip;
        target_.resetTransform();
        target_.setClipRect(clip);
    }
    target_.setTransform(state->transform());
    target_.setPen(state->pen());
    target_.setOpacity(state->opacity());
    return target_;
}

}  // namespace launchscope::ui
