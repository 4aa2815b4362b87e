#include "graphics/widgets.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QPainter>
#include <QScrollArea>
#include <QSplitter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QVBoxLayout>
#include <array>

#include "graphics/theme.h"

namespace launchscope::ui {
namespace {

/// A style sheet can make a combo box flat, but can take its arrow only from an image file.
class FlatComboBox : public QComboBox {
    /// Widens the popup, which would otherwise be as narrow as the box and truncate its items.
    void showPopup() override {
        constexpr int kBorderAndScrollBar = 14;
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + kBorderAndScrollBar);
        QComboBox::showPopup();
    }

    void paintEvent(QPaintEvent* event) override {
        QComboBox::paintEvent(event);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().text(), 1.4, Qt::SolidLine, Qt::RoundCap));
        painter.translate(width() - 12, height() / 2.0);
        painter.drawPolyline(QPolygonF({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}}));
    }
};

/// Caches heightForWidth. QLabel reshapes its text on every layout query, and dragging a slider changes the
/// text on every frame.
class WrappingLabel : public QLabel {
public:
    int heightForWidth(int width) const override {
        const std::tuple cacheKey(text(), font(), contentsMargins(), wordWrap());
        if (std::exchange(cacheKey_, cacheKey) != cacheKey) heights_.clear();
        if (!heights_.contains(width)) heights_[width] = QLabel::heightForWidth(width);
        return heights_[width];
    }

private:
    mutable std::tuple<QString, QFont, QMargins, bool> cacheKey_;
    mutable QHash<int, int> heights_;
};

class ParagraphLabel : public WrappingLabel {
public:
    QSize sizeHint() const override { return {0, fontMetrics().height()}; }
    QSize minimumSizeHint() const override { return sizeHint(); }
};

QLabel* configureLabel(QLabel* label, const QString& text, LabelStyle labelStyle) {
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    setLabelStyle(*label, labelStyle);
    return label;
}

}  // namespace

void styleApplication() {
    QApplication::setStyle("Fusion");
    QApplication::setPalette(Theme().makePalette());
    QApplication::setFont(Theme().getFont(FontRole::Body));
}

QLabel* makeLabel(const QString& text, LabelStyle labelStyle) {
    return configureLabel(new WrappingLabel, text, labelStyle);
}

QLabel* makeParagraph(LabelStyle labelStyle) {
    return configureLabel(new ParagraphLabel, {}, labelStyle);
}

void setLabelStyle(QLabel& label, LabelStyle labelStyle) {
    constexpr std::array kLabelStyles{"plain", "strong",  "heading", "muted",
                                      "good",  "warning", "error",   "code"};
    setStyleProperty(label, "tone", kLabelStyles.at(size_t(labelStyle)));
}

void setTextOrHide(QLabel& label, const QString& text) {
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

void setStyleProperty(QWidget& widget, const char* property, const QVariant& value) {
    if (widget.property(property) == value) return;
    widget.setProperty(property, value);
    if (!widget.testAttribute(Qt::WA_WState_Polished)) return;
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
    widget.update();
}

QToolButton* makeToolButton(const QString& text, const QString& toolTip) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(text.toLower());
    button->setToolTip(toolTip);
    button->setProperty("link", true);
    return button;
}

QComboBox* makeComboBox(const QString& name, const QString& toolTip) {
    auto* box = new FlatComboBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setToolTip(toolTip);
    box->setProperty("chooser", true);
    box->setItemDelegate(new QStyledItemDelegate(box));  // The default one ignores style sheets.
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(2);
    return box;
}

void setComboBoxItems(QComboBox& box, const QStringList& choices) {
    QStringList currentItems;
    for (int i = 0; i < box.count(); ++i) currentItems << box.itemText(i);
    if (currentItems == choices) return;
    box.clear();
    box.addItems(choices);
}

Card* makeScrollingCard(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    auto* card = new Card;
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(0, 4, 1, 4);
    layout->addWidget(area);
    return card;
}

void setSplitterRatios(QSplitter& splitter, const QList<int>& ratios) {
    splitter.setHandleWidth(6);
    // Sizes under a widget's minimum would be raised to it, and spoil the proportions.
    QList<int> sizes;
    for (const int ratio : ratios) sizes << ratio * 100;
    splitter.setSizes(sizes);
}

QString escapeToolTip(const QString& text) {
    const QString style = text.size() > 160 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + style + "'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace launchscope::ui
