#include "graphics/canvas.h"

#include <QImage>
#include <algorithm>

#include "graphics/text_line.h"

namespace launchscope::ui {
namespace {

struct Hatching {
    QColor background;
    QColor stroke;
    bool rising;
    bool falling;
};

Hatching getHatching(Mark mark, const Theme& theme) {
    switch (mark) {
        case Mark::Unwritten:
            return {theme.getTint(theme.error), blendColours(theme.surface, theme.error, 0.75), true, false};
        case Mark::Raced: return {blendColours(theme.surface, theme.error, 0.3), theme.error, true, true};
        case Mark::Wrong: return {theme.error, theme.surface, false, true};
        case Mark::OutOfBounds:
            return {theme.textColour, blendColours(theme.surface, theme.error, 0.8), true, true};
        case Mark::Idle: break;
    }
    return {theme.emptyCell, blendColours(theme.surface, theme.muted, 0.55), false, true};
}

}  // namespace

void Canvas::drawText(const QRectF& box, const QString& text, FontRole fontRole, const QColor& colour,
                      Qt::Alignment align) const {
    auto shaped = getShapedLine(theme, text, fontRole);
    if (const double maxWidth = box.width() + 1; shaped->lineAt(0).horizontalAdvance() > maxWidth)
        shaped = getShapedLine(
            theme, QFontMetricsF(shaped->font()).elidedText(text, Qt::ElideRight, maxWidth), fontRole);
    const QTextLine line = shaped->lineAt(0);
    const double alignmentFraction = align & Qt::AlignRight ? 1 : align & Qt::AlignHCenter ? 0.5 : 0;
    painter.setPen(colour);
    line.draw(&painter, {box.left() + (box.width() - line.horizontalAdvance()) * alignmentFraction,
                         box.center().y() - (line.ascent() + line.descent()) / 2});
}

void Canvas::drawParagraph(const QRectF& box, const QString& text, FontRole fontRole, const QColor& colour,
                           Qt::Alignment align) const {
    painter.setFont(theme.getFont(fontRole));
    painter.setPen(colour);
    painter.drawText(box, int(align) | Qt::TextWordWrap, text);
}

void Canvas::drawBadge(QPointF centre, const QString& text, FontRole fontRole, const QColor& colour) const {
    QRectF box(0, 0, theme.measureTextWidth(text, fontRole) + 12,
               theme.getFont(fontRole).pixelSize() * (fontRole == FontRole::Small ? 1.2 : 1.4));
    box.moveCenter(centre);
    QColor background = theme.surface;
    background.setAlpha(235);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(background);
    painter.drawRoundedRect(box, 5, 5);
    painter.restore();
    this->drawText(box, text, fontRole, colour, Qt::AlignHCenter);
}

void Canvas::drawCallout(QPointF point, const QRectF& box, const QString& text, const QColor& colour) const {
    const double halfWidth = theme.measureTextWidth(text) / 2 + 6;
    const double offset = theme.fontPixels * 1.3;
    drawBadge({std::max(box.left() + halfWidth, std::min(point.x(), box.right() - halfWidth)),
               point.y() - offset * 1.3 < box.top() ? point.y() + offset : point.y() - offset},
              text, FontRole::Small, colour);
}

void Canvas::drawSelectionFrame(QRectF box) const {
    const QPointF centre = box.center();
    box.setSize(box.size().expandedTo({9, 9}));
    box.moveCenter(centre);
    painter.setBrush(Qt::NoBrush);
    for (const auto& [colour, width] : {std::pair{theme.surface, 5.0}, std::pair{theme.textColour, 2.5}}) {
        painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(box);
    }
}

QBrush Canvas::getBrush(Mark mark) const {
    const Hatching hatching = getHatching(mark, theme);
    const int period = std::max(5, qRound(7 * getScale()));
    const int stroke = std::max(1, period / 5);
    QImage tile(period * 8, period, QImage::Format_RGB32);
    for (int y = 0; y < tile.height(); ++y) {
        for (int x = 0; x < tile.width(); ++x) {
            const bool isStroke = (hatching.rising && (x + y) % period < stroke) ||
                                  (hatching.falling && (x + period - y) % period < stroke);
            tile.setPixel(x, y, (isStroke ? hatching.stroke : hatching.background).rgb());
        }
    }
    QBrush brush(tile);
    brush.setTransform(QTransform::fromScale(1 / getScale(), 1 / getScale()));
    return brush;
}

}  // namespace launchscope::ui
