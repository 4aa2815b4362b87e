#pragma once

#include <QImage>
#include <QXmlStreamWriter>
#include <optional>
#include <vector>

#include "export/primitive_paint_device.h"

namespace launchscope::ui {

/// Writes what is painted on it as SVG. Qt's own generator ignores clipping before version 6.7.
class SvgDevice : public PrimitivePaintDevice {
public:
    SvgDevice(QSize size, int dotsPerInch) : PrimitivePaintDevice(size), dotsPerInch_(dotsPerInch) {}

    /// Call after painting has ended. It compresses the embedded images, which is slow, and may run on any
    /// thread.
    void writeTo(QIODevice& out) const;

private:
    bool begin(QPaintDevice* device) override;
    bool end() override;
    void drawImage(const QRectF& box, const QImage& image, const QRectF& part,
                   Qt::ImageConversionFlags flags) override;
    void drawTextItem(const QPointF& origin, const QTextItem& item) override;
    void writePath(const QPainterPath& path, const QBrush& fill) override;
    void setStroke(const QPen& pen);
    void setPaint(const QString& name, const QBrush& brush);
    void setNumber(const QString& name, double value);
    void setBox(const QRectF& box);
    void beginShape(const char* element);
    /// Starts a new group if the clip has changed, so that consecutive shapes with the same clip share a
    /// group.
    void updateClipGroup();

    QByteArray text_;
    std::vector<QImage> images_;  ///< In the order of the empty href attributes in text_.
    QXmlStreamWriter xml_{&text_};
    int dotsPerInch_;
    std::optional<QRectF> clip_;
    int clipCount_ = 0;
};

}  // namespace launchscope::ui
