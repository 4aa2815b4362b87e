#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <array>

namespace launchscope::ui {

enum class FontRole { Body, Strong, Small, Title, Code };

/// Every colour and font of the program. The defaults are the light theme.
struct Theme {
    QColor window{0xEEF1F5};
    QColor surface{0xFFFFFF};
    QColor border{0xD5DAE2};
    QColor textColour{0x1B2330};
    QColor muted{0x566173};
    QColor accent{0x0B63B6};
    QColor good{0x0A7552};
    QColor warning{0x8F5B00};
    QColor error{0xC4231B};
    QColor emptyCell{0xE4E8EE};
    /// Distinguishable with any common colour blindness. Red is reserved for faults.
    std::array<QRgb, 8> categories{0xFF1678B8, 0xFFF0A620, 0xFF12A37B, 0xFFD286B0,
                                   0xFF72C1EE, 0xFFF0E15A, 0xFF54479B, 0xFFA3A23E};
    /// Lightness increases monotonically.
    std::array<QRgb, 5> rampStops{0xFF3B2A75, 0xFF31688E, 0xFF21918C, 0xFF5EC962, 0xFFF6E43A};
    int fontPixels = 14;

    QFont getFont(FontRole fontRole) const;
    /// Returns the source editor's font size. It grows less than other fonts, so that lines do not wrap.
    int getSourceFontPixels() const {
        return std::max(qRound(fontPixels * 0.79), std::min(fontPixels - 2, 12));
    }
    /// Returns a copy with a smaller font, for numbers in narrow cells.
    Theme withSmallerFont() const;
    double getLineHeight() const { return fontPixels * 1.45; }
    double measureTextWidth(const QString& text, FontRole fontRole = FontRole::Small) const;
    double measureParagraphHeight(double width, const QString& text, FontRole fontRole) const;
    std::array<QRgb, 8> getPaleCategoryColours() const;
    QRgb getCategoryColour(uint64_t number) const { return categories[number % categories.size()]; }
    /// `fraction` is clamped to [0, 1].
    QRgb getRampColour(double fraction) const;
    /// Returns a pale shade of `colour`, for use as a text background.
    QColor getTint(const QColor& colour) const;
    QPalette makePalette() const;
    QString makeStyleSheet() const;

    bool operator==(const Theme&) const = default;
};

QColor blendColours(const QColor& from, const QColor& to, double fraction);
/// Returns black or white, whichever has more contrast with `background`.
QColor getContrastingTextColour(const QColor& background);

}  // namespace launchscope::ui
