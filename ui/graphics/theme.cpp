#include "graphics/theme.h"

#include <QFontMetricsF>
#include <algorithm>

#include "graphics/text_line.h"

namespace launchscope::ui {
namespace {

constexpr auto kStyleSheet = R"(
* { font-family: "Inter", "DejaVu Sans"; font-size: @bodySize; }
QMainWindow, QDialog { background: @window; }
QFrame[card="true"] { background: @surface; border: 1px solid @border; border-radius: 8px; }
QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; border: none; }
QSplitter::handle { background: transparent; }
QLabel[tone="strong"], QLabel[tone="heading"] { font-weight: 600; }
QLabel[tone="muted"] { color: @muted; font-size: @smallSize; }
QLabel[tone="good"] { color: @good; font-weight: 600; }
QLabel[tone="warning"] { color: @warning; font-weight: 600; }
QLabel[tone="error"] { color: @error; font-weight: 600; }
QLabel[tone="code"] { background: @window; border-radius: 6px; padding: 6px 2px; }
QLabel[tone="code"] { font-family: "DejaVu Sans Mono"; font-size: @smallSize; }
QFrame[severity] { background: @window; border-left: 3px solid @muted; }
QFrame[severity="warning"] { border-color: @warning; }
QFrame[severity="error"] { background: @alarm; border-color: @error; }
QLabel#lessonTitle, QLabel#lessonText, QLabel#lessonQuestion, QLabel#lessonAnswer { font-size: @lessonSize; }
QLabel#lessonQuestion { color: @accent; }
QLabel#lessonQuestion[waiting="true"] { font-size: @questionSize; }
QMenuBar { background: transparent; }
QMenuBar::item { padding: 3px 9px; }
QMenuBar::item:selected { background: @border; border-radius: 4px; }
QToolButton, QCheckBox, #argument > * { font-size: @smallSize; }
QLineEdit { background: @surface; border: 1px solid @border; border-radius: 5px; padding: 2px 4px; }
QComboBox[chooser="true"] { background: @surface; border: 1px solid @border; border-radius: 5px; }
QComboBox[chooser="true"] { padding: 3px 0 3px 7px; combobox-popup: 0; }
QComboBox[chooser="true"]::drop-down { border: none; width: 20px; }
QComboBox[chooser="true"]:focus { border-color: @accent; }
QComboBox[chooser="true"]:disabled { background: @window; }
QComboBox QAbstractItemView { border: 1px solid @border; outline: 0; selection-background-color: @accent; }
QComboBox QAbstractItemView::item { padding: 3px 4px; }
QLineEdit:focus { border-color: @accent; }
QLineEdit:disabled { background: @window; color: @muted; }
QLineEdit[invalid="true"] { border-color: @error; }
QPlainTextEdit { background: @window; border: 1px solid @window; border-radius: 6px; }
QListWidget#diagnostics { border: none; font-size: @smallSize; }
QPushButton#trial { border-color: transparent; color: @good; text-align: left; padding: 1px 4px; }
QPushButton#trial[faulty="true"] { color: @error; }
QPlainTextEdit:focus { border-color: @accent; }
QPushButton, QToolButton { background: @surface; border: 1px solid @border; border-radius: 5px; padding: 3px 9px; }
QToolButton[link="true"] { border-color: transparent; color: @accent; padding: 3px 1px; }
QPushButton:hover, QToolButton:hover { background: @tint; }
QPushButton:focus, QToolButton:focus { border-color: @accent; background: @tint; }
QToolButton:checked { background: @tint; }
QCheckBox::indicator { width: 12px; height: 12px; border: 1px solid @muted; border-radius: 3px; }
QCheckBox::indicator:checked { background: @accent; border-color: @accent; }
QCheckBox:focus { background: @tint; color: @accent; }
QListWidget#diagnostics:focus { background: @tint; }
QToolButton[link="true"]:disabled { color: @border; }
QTabBar QToolButton { padding: 0; border: none; border-radius: 0; }
QTabBar { font-size: @sourceSize; }
QTabBar::tab { color: @muted; padding: 5px 4px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @ink; border-bottom-color: @accent; }
QTabBar::tab:focus { background: @tint; }
QSlider { min-height: 18px; }
QSlider::groove { height: 4px; background: @border; border-radius: 2px; }
QSlider::sub-page { background: @accent; border-radius: 2px; }
QSlider::sub-page:disabled { background: @border; }
QSlider::handle { background: @surface; border: 2px solid @accent; width: 12px; margin: -6px 0; border-radius: 8px; }
QSlider::handle:focus { background: @accent; }
QSlider::handle:disabled { border-color: @border; }
QAbstractScrollArea::corner { border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @border; border-radius: 4px; margin: 1px; min-height: 28px; min-width: 8px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: @border; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QToolTip { background: @ink; color: @surface; border: none; padding: 5px; }
)";

}  // namespace

QFont Theme::getFont(FontRole fontRole) const {
    QFont font(fontRole == FontRole::Code ? QStringList{"DejaVu Sans Mono"}
                                          : QStringList{"Inter", "DejaVu Sans"});
    font.setStyleHint(fontRole == FontRole::Code ? QFont::Monospace : QFont::SansSerif);
    const double scale = fontRole == FontRole::Title                                 ? 1.3
                         : fontRole == FontRole::Small || fontRole == FontRole::Code ? 0.87
                                                                                     : 1;
    font.setPixelSize(qRound(fontPixels * scale));
    if (fontRole == FontRole::Strong || fontRole == FontRole::Title) font.setWeight(QFont::DemiBold);
    // Text widths must not depend on the scale at which an image is rendered.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

Theme Theme::withSmallerFont() const {
    Theme theme = *this;
    theme.fontPixels = std::max(std::min(fontPixels, 11), fontPixels * 4 / 5);
    return theme;
}

double Theme::measureTextWidth(const QString& text, FontRole fontRole) const {
    return getShapedLine(*this, text, fontRole)->lineAt(0).horizontalAdvance();
}

double Theme::measureParagraphHeight(double width, const QString& text, FontRole fontRole) const {
    if (text.isEmpty()) return 0;
    return QFontMetricsF(getFont(fontRole)).boundingRect({0, 0, width, 0}, Qt::TextWordWrap, text).height() +
           2;
}

std::array<QRgb, 8> Theme::getPaleCategoryColours() const {
    std::array<QRgb, 8> pale{};
    std::ranges::transform(categories, pale.begin(),
                           [&](QRgb colour) { return blendColours(surface, colour, 0.22).rgb(); });
    return pale;
}

QRgb Theme::getRampColour(double fraction) const {
    const double position = (fraction > 0 ? std::min(fraction, 1.0) : 0) * double(rampStops.size() - 1);
    const size_t stop = std::min(size_t(position), rampStops.size() - 2);
    return blendColours(rampStops[stop], rampStops[stop + 1], position - double(stop)).rgb();
}

QColor Theme::getTint(const QColor& colour) const {
    return blendColours(surface, colour, 0.11);
}

QPalette Theme::makePalette() const {
    QPalette palette(surface, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, textColour);
        palette.setColor(QPalette::Disabled, role, muted);
    }
    palette.setColor(QPalette::Base, surface);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, surface);
    palette.setColor(QPalette::PlaceholderText, muted);
    return palette;
}

QString Theme::makeStyleSheet() const {
    QString sheet = kStyleSheet;
    const std::initializer_list<std::pair<const char*, QColor>> colours{
        {"@window", window},  {"@surface", surface},
        {"@border", border},  {"@ink", textColour},
        {"@muted", muted},    {"@accent", accent},
        {"@error", error},    {"@tint", getTint(accent)},
        {"@good", good},      {"@alarm", blendColours(surface, error, 0.06)},
        {"@warning", warning}};
    for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
    sheet.replace("@lessonSize", QString("%1px").arg(qRound(fontPixels * 1.15)));
    sheet.replace("@questionSize", QString("%1px").arg(fontPixels * 2));
    sheet.replace("@sourceSize", QString("%1px").arg(getSourceFontPixels()));
    sheet.replace("@bodySize", QString("%1px").arg(getFont(FontRole::Body).pixelSize()));
    return sheet.replace("@smallSize", QString("%1px").arg(getFont(FontRole::Small).pixelSize()));
}

QColor blendColours(const QColor& from, const QColor& to, double fraction) {
    const auto mix = [&](int a, int b) { return qRound(a + (b - a) * fraction); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor getContrastingTextColour(const QColor& background) {
    return qGray(background.rgb()) > 125 ? QColor(0x10151D) : QColor(Qt::white);
}

}  // namespace launchscope::ui
