#include "graphics/glyph_run_painter.h"

#include <QGlyphRun>
#include <QPaintEngine>
#include <numeric>

#include "graphics/text_line.h"

namespace launchscope::ui {

GlyphRunPainter::GlyphRunPainter(const Canvas& canvas, FontRole fontRole)
    : canvas_(canvas), fontRole_(fontRole) {
    const auto zero = getShapedLine(canvas.theme, "0", fontRole);
    font_ = zero->glyphRuns().value(0).rawFont();
    baselineBelowMiddle_ = (zero->lineAt(0).ascent() - zero->lineAt(0).descent()) / 2;
}

double GlyphRunPainter::measureWidth(const QString& text) const {
    const QList<QPointF> advances = font_.advancesForGlyphIndexes(font_.glyphIndexesForString(text));
    return std::reduce(advances.begin(), advances.end()).x();
}

void GlyphRunPainter::drawCentred(const QRectF& box, const QString& text, const QColor& colour) const {
    QGlyphRun run;
    run.setRawFont(font_);
    run.setGlyphIndexes(font_.glyphIndexesForString(text));
    QList<QPointF> positions = font_.advancesForGlyphIndexes(run.glyphIndexes());
    QPointF pen;
    for (QPointF& position : positions) pen += std::exchange(position, pen);
    run.setPositions(positions);
    // SVG and PDF store only shaped text as text, and only shaped text can be elided.
    if (canvas_.painter.paintEngine()->type() != QPaintEngine::Raster || pen.x() > box.width() + 1)
        return canvas_.drawText(box, text, fontRole_, colour, Qt::AlignHCenter);
    canvas_.painter.setPen(colour);
    canvas_.painter.drawGlyphRun(box.center() + QPointF(-pen.x() / 2, baselineBelowMiddle_), run);
}

}  // namespace launchscope::ui
