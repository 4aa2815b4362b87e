#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QToolButton>

class QSplitter;

namespace launchscope::ui {

/// Gives dialogs, menus and tooltips the same look on every desktop, dark ones included.
void styleApplication();

/// The label styles that the theme's style sheet defines.
enum class LabelStyle { Plain, Strong, Heading, Muted, Good, Warning, Error, Code };

/// Creates a word-wrapping label that always shows `text` as plain text.
QLabel* makeLabel(const QString& text, LabelStyle labelStyle = LabelStyle::Plain);
/// Like makeLabel, but with no preferred width, which QLabel computes by laying out each new text several
/// times.
QLabel* makeParagraph(LabelStyle labelStyle = LabelStyle::Plain);
void setLabelStyle(QLabel& label, LabelStyle labelStyle);
/// Hides `label` if `text` is empty.
void setTextOrHide(QLabel& label, const QString& text);
/// Sets a property that the style sheet selects on.
void setStyleProperty(QWidget& widget, const char* property, const QVariant& value);
QToolButton* makeToolButton(const QString& text, const QString& toolTip);
QComboBox* makeComboBox(const QString& name, const QString& toolTip);
/// Does nothing if `box` already has these items.
void setComboBoxItems(QComboBox& box, const QStringList& choices);
/// Escapes `text` so that it is shown literally. Qt otherwise guesses whether a tooltip is HTML.
QString escapeToolTip(const QString& text);

/// A white panel with a rounded border.
class Card : public QFrame {
public:
    Card() { setProperty("card", true); }
};

/// Creates a card that scrolls if `content` does not fit.
Card* makeScrollingCard(QWidget* content);
/// Sizes the widgets of `splitter` in proportion to `ratios`.
void setSplitterRatios(QSplitter& splitter, const QList<int>& ratios);

}  // namespace launchscope::ui
