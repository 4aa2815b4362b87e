#pragma once

#include <QPaintDevice>
#include <QPaintEngine>

namespace launchscope::ui {

/// Reduces painting to paths, images and text, each with one rectangular clip. QPainter converts patterns and
/// gradients to images.
class PrimitivePaintDevice : public QPaintDevice, protected QPaintEngine {
public:
    explicit PrimitivePaintDevice(QSize size);

    QPaintEngine* paintEngine() const override { return engine_; }

protected:
    virtual void writePath(const QPainterPath& path, const QBrush& fill) = 0;

    QSize size() const { return size_; }
    /// Returns the clip rectangle in device pixels.
    QRectF getClipBounds() const;

private:
    int metric(PaintDeviceMetric metric) const override;
    Type type() const override { return User; }
    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    void updateState(const QPaintEngineState& /*changed*/) override {}
    void drawPath(const QPainterPath& path) override { writePath(path, state->brush()); }
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override;
    void drawPixmap(const QRectF& box, const QPixmap& pixmap, const QRectF& part) override;

    QSize size_;
    QPaintEngine* engine_ = this;
};

/// Forwards all painting to `target`. Used directly, Qt's PDF engine misplaces the clips of nested widgets.
class ForwardingPaintDevice : public PrimitivePaintDevice {
public:
    ForwardingPaintDevice(QPainter& target, QSize size) : PrimitivePaintDevice(size), target_(target) {}

private:
    void writePath(const QPainterPath& path, const QBrush& fill) override;
    void drawImage(const QRectF& box, const QImage& image, const QRectF& part,
                   Qt::ImageConversionFlags flags) override;
    void drawTextItem(const QPointF& origin, const QTextItem& item) override;
    QPainter& prepareTarget();

    QPainter& target_;
    QRectF clip_{-1, -1, 0, 0};
};

}  // namespace launchscope::ui
