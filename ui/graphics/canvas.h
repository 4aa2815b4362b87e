#pragma once

#include <QPainter>

#include "graphics/text.h"
#include "graphics/theme.h"

namespace launchscope::ui {

/// Hatch patterns that show a cell's state without relying on colour.
enum class Mark { Unwritten, Raced, Wrong, OutOfBounds, Idle };

/// A painter and a theme. Coordinates are logical pixels, independent of the screen's or the image's scale.
struct Canvas {
    QPainter& painter;
    const Theme& theme;

    /// Returns the number of device pixels per logical pixel.
    double getScale() const { return painter.deviceTransform().m11(); }
    /// Draws one line, centred vertically and elided to fit `box`.
    void drawText(const QRectF& box, const QString& text, FontRole fontRole, const QColor& colour,
                  Qt::Alignment align = Qt::AlignLeft) const;
    void drawParagraph(const QRectF& box, const QString& text, FontRole fontRole, const QColor& colour,
                       Qt::Alignment align = Qt::AlignLeft) const;
    /// Draws `text` on a rounded box, so that it is legible on any background.
    void drawBadge(QPointF centre, const QString& text, FontRole fontRole, const QColor& colour) const;
    /// Draws a badge above `point`, or below it if necessary to stay within `box`.
    void drawCallout(QPointF point, const QRectF& box, const QString& text, const QColor& colour) const;
    /// Enlarges a small `box` so that the frame is visible.
    void drawSelectionFrame(QRectF box) const;
    QBrush getBrush(Mark mark) const;
};

/// Clips a canvas until the end of the scope. Do not nest: when a window is rendered to PDF, Qt restores the
/// outer clip at the wrong position.
class Clip {
public:
    Clip(const Canvas& canvas, const QRectF& box) : painter_(canvas.painter) {
        painter_.save();
        painter_.setClipRect(box, Qt::IntersectClip);
    }
    Clip(const Clip&) = delete;
    ~Clip() { painter_.restore(); }

private:
    QPainter& painter_;
};

}  // namespace launchscope::ui
