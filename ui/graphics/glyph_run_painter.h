#pragma once

#include <QRawFont>

#include "graphics/canvas.h"

namespace launchscope::ui {

/// Draws short strings as glyph runs, without shaping or kerning. Zooming can add thousands of new strings to
/// a frame, and shaping them would double the frame time. Use it only for generated text whose characters are
/// all in the font.
class GlyphRunPainter {
public:
    GlyphRunPainter(const Canvas& canvas, FontRole fontRole);

    double measureWidth(const QString& text) const;
    void drawCentred(const QRectF& box, const QString& text, const QColor& colour) const;

private:
    const Canvas& canvas_;
    FontRole fontRole_;
    QRawFont font_;
    double baselineBelowMiddle_ = 0;
};

}  // namespace launchscope::ui
