// Mouse and keys go to the window and not to its widgets, so Qt applies focus, shortcuts and modality.

#include <QTest>
#include <QtWidgets>

#include "app/monkey/action_context.h"
#include "panels/figure_view.h"

namespace launchscope::monkey {
namespace {

/// Thrown by an action that found no visible, enabled widget of its type.
struct NoUsableWidget {};

struct Action {
    int weight;
    void (*performAction)(const ActionContext&);
};

template <class Widget>
Widget* chooseUsableWidget(const ActionContext& context, const QString& name = {}) {
    QList<Widget*> widgets = context.window.findChildren<Widget*>(name);
    widgets.removeIf([&](const Widget* widget) {
        return !widget->isVisible() || !widget->isEnabled() || widget->window() != &context.window;
    });
    if (widgets.empty()) throw NoUsableWidget();
    Widget* chosen = context.random.chooseFrom(widgets);
    for (QScrollArea* area : context.window.findChildren<QScrollArea*>()) {
        if (area->widget()->isAncestorOf(chosen)) area->ensureWidgetVisible(chosen);
    }
    return chosen;
}

/// Returns a random point of `widget`, in window coordinates.
QPoint choosePointInWidget(const ActionContext& context, const QWidget& widget) {
    return widget.mapTo(&context.window, QPoint{int(context.random.getRandomBelow(widget.width())),
                                                int(context.random.getRandomBelow(widget.height()))});
}

void sendKey(const ActionContext& context, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(context.window.windowHandle(), key, modifiers);
}

void typeText(const ActionContext& context, const QString& text) {
    for (const char character : text.toStdString()) QTest::keyClick(context.window.windowHandle(), character);
}

template <class Widget>
void clickRandomWidget(const ActionContext& context) {
    const Widget* widget = chooseUsableWidget<Widget>(context);
    const QPoint position = choosePointInWidget(context, *widget);
    if (context.random.isChanceOneIn(12))
        return QTest::mouseDClick(context.window.windowHandle(), Qt::LeftButton, {}, position);
    QTest::mouseClick(context.window.windowHandle(), Qt::LeftButton, {}, position);
}

void dragFrom(const ActionContext& context, QPoint position, int maxDistance) {
    QWindow* window = context.window.windowHandle();
    QTest::mouseMove(window, position);
    QTest::mousePress(window, Qt::LeftButton, {}, position);
    for (int moves = context.random.getRandomInRange(1, 4); moves != 0; --moves) {
        position += QPoint{context.random.getRandomInRange(-maxDistance, maxDistance),
                           context.random.getRandomInRange(-maxDistance, maxDistance)};
        QTest::mouseMove(window, position);
    }
    QTest::mouseRelease(window, Qt::LeftButton, {}, position);
}

template <class Widget>
void dragRandomWidget(const ActionContext& context) {
    dragFrom(context, choosePointInWidget(context, *chooseUsableWidget<Widget>(context)), 150);
}

void dragSlider(const ActionContext& context) {
    const auto* slider = chooseUsableWidget<QSlider>(context);
    const int x = QStyle::sliderPositionFromValue(slider->minimum(), slider->maximum(), slider->value(),
                                                  slider->width() - 14);
    dragFrom(context, slider->mapTo(&context.window, QPoint(x + 7, slider->height() / 2)), 30);
}

void fillField(const ActionContext& context, QLineEdit* field, const QString& text) {
    field->setFocus();
    field->selectAll();
    sendKey(context, Qt::Key_Delete);
    typeText(context, text);
    if (!context.random.isChanceOneIn(4)) sendKey(context, Qt::Key_Return);
}

void typeInField(const ActionContext& context) {
    static const QStringList kValidInputs{"1",   "2",    "3",    "7",     "32",  "33",   "64",
                                          "256", "1000", "2^12", "16x16", "5x3", "auto", ""};
    static const QStringList kEdgeCaseInputs{"0",     "-1",   "1025",        "4x4x4", "0x0", "2^",
                                             "2^64",  "1e30", "99999999999", "n/2",   "n*n", "1/0",
                                             "8, 64", "1.5",  "<b>",         "%1 {}"};
    auto* field = chooseUsableWidget<QLineEdit>(context);
    fillField(context, field,
              context.random.chooseFrom(context.random.isChanceOneIn(4) ? kEdgeCaseInputs : kValidInputs));
}

void chooseRandomItem(const ActionContext& context, QComboBox* box) {
    if (box->count() == 0) throw NoUsableWidget();
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(int(context.random.getRandomBelow(box->count())), 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
}

void turnWheel(const ActionContext& context) {
    auto* view = chooseUsableWidget<ui::FigureView>(context);
    const QPoint position = view->mapFrom(&context.window, choosePointInWidget(context, *view));
    const QPoint turn(0, 120 * context.random.getRandomInRange(-8, 16));
    QWheelEvent event(
        position, view->mapToGlobal(position), {}, context.random.isChanceOneIn(8) ? turn.transposed() : turn,
        {}, context.random.isChanceOneIn(4) ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
    QApplication::sendEvent(view, &event);
}

void hoverOverView(const ActionContext& context) {
    QTest::mouseMove(context.window.windowHandle(),
                     choosePointInWidget(context, *chooseUsableWidget<ui::FigureView>(context)));
}

void pressKey(const ActionContext& context) {
    using namespace Qt;
    if (!context.random.isChanceOneIn(3)) chooseUsableWidget<ui::FigureView>(context)->setFocus();
    sendKey(context,
            context.random.chooseFrom<Key>({Key_Left, Key_Right, Key_Up, Key_Down, Key_PageUp, Key_PageDown,
                                            Key_PageDown, Key_Plus, Key_Minus, Key_Home, Key_Escape, Key_Tab,
                                            Key_Backtab, Key_Space, Key_Return, Key_F5}));
}

void editSource(const ActionContext& context) {
    auto* editor = chooseUsableWidget<QPlainTextEdit>(context, "source");
    editor->setFocus();
    const QString text = editor->toPlainText();
    const bool atNumber = !context.random.isChanceOneIn(3);
    const auto from = int(context.random.getRandomBelow(text.size()));
    const QTextCursor found =
        editor->document()->find(QRegularExpression(atNumber ? R"(\b(\d+|i)\b)" : "."), from);
    if (!found.isNull()) editor->setTextCursor(found);
    typeText(context, context.random.chooseFrom<QString>(
                          {"0", "1", "3", "i+1", "i/2", "-1", "threadIdx.x", "{", "/*", "\""}));
    if (context.random.isChanceOneIn(3)) sendKey(context, Qt::Key_Z, Qt::ControlModifier);
}

void useMenu(const ActionContext& context, QMenu& menu) {
    emit menu.aboutToShow();
    QAction* action = context.random.chooseFrom(menu.actions());
    if (!action || !action->isEnabled() || action->isSeparator()) throw NoUsableWidget();
    if (action->menu()) return useMenu(context, *action->menu());
    action->trigger();
}

void useMenuBar(const ActionContext& context) {
    useMenu(context, *context.random.chooseFrom(context.window.findChild<QMenuBar*>()->actions())->menu());
}

void dropFile(const ActionContext& context) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(
        context.sandbox.chooseFileToOpen(context.random, {"*.cu", "*.lscope", "*.raw"}))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&context.window, &enter);
    QApplication::sendEvent(&context.window, &release);
}

void clickNamedButton(const ActionContext& context, const QString& name) {
    chooseUsableWidget<QAbstractButton>(context, name)->click();
}

void resizeWindow(const ActionContext& context) {
    context.window.showNormal();
    context.window.resize(
        QSize{context.random.getRandomInRange(600, 1500), context.random.getRandomInRange(400, 900)});
}

constexpr auto kActions = std::to_array<Action>({
    {20, dragSlider},
    {16, typeInField},
    {14,
     [](const ActionContext& context) {
         chooseRandomItem(context, chooseUsableWidget<QComboBox>(context, "workload"));
     }},
    {3,
     [](const ActionContext& context) {
         chooseRandomItem(context, chooseUsableWidget<QComboBox>(context, "run on"));
     }},
    {14,
     [](const ActionContext& context) { chooseRandomItem(context, chooseUsableWidget<QComboBox>(context)); }},
    {14, clickRandomWidget<QAbstractButton>},
    {20, [](const ActionContext& context) { clickNamedButton(context, "cancel"); }},
    {20,
     [](const ActionContext& context) {
         clickNamedButton(context, context.random.isChanceOneIn(4) ? "best" : "startSweep");
     }},
    {6, [](const ActionContext& context) { clickNamedButton(context, "baseline"); }},
    {16, clickRandomWidget<QTabBar>},
    {20, clickRandomWidget<ui::FigureView>},
    {6, clickRandomWidget<QWidget>},
    {8, dragRandomWidget<ui::FigureView>},
    {1, dragRandomWidget<QSplitterHandle>},
    {14, turnWheel},
    {8, hoverOverView},
    {20, pressKey},
    {6, editSource},
    {14, useMenuBar},
    {3, [](const ActionContext& context) { sendKey(context, Qt::Key_O, Qt::ControlModifier); }},
    {1, [](const ActionContext& context) { sendKey(context, Qt::Key_L, Qt::ControlModifier); }},
    {3, [](const ActionContext& context) { sendKey(context, Qt::Key_Z, Qt::ControlModifier); }},
    {2, dropFile},
    {2, resizeWindow},
    {1, [](const ActionContext& context) { context.window.close(); }},
});

}  // namespace

void performRandomAction(const ActionContext& context) {
    const int maxValue = std::ranges::max(kActions, {}, &Action::weight).weight;
    while (true) {
        const Action& action = kActions.at(context.random.getRandomBelow(kActions.size()));
        try {
            if (context.random.getRandomInRange(1, maxValue) <= action.weight)
                return action.performAction(context);
        } catch (const NoUsableWidget&) {
            continue;
        }
    }
}

void typeSmallSize(const ActionContext& context) {
    auto* field = context.window.findChild<QLineEdit*>("n");
    if (field->isVisible() && field->isEnabled()) fillField(context, field, "70");
}

}  // namespace launchscope::monkey
