#include <QAccessible>
#include <QTabBar>
#include <set>

#include "app/desktop/editing.h"
#include "desktop/lesson_player.h"

namespace launchscope {
namespace {

std::string describeWidget(const QWidget& widget) {
    return widget.metaObject()->className() +
           (" " + widget.objectName() + " " + widget.toolTip()).toStdString();
}

/// Returns the widgets in one full cycle of the tab order.
std::set<QWidget*> collectTabStops(QWidget& window) {
    std::set<QWidget*> stops;
    while (stops.insert(window.focusWidget()).second) QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
    return stops;
}

void expectControlsReachableAndNamed(QWidget& window) {
    findWidget<QTabBar>(window).setFocus(Qt::TabFocusReason);
    const std::set<QWidget*> stops = collectTabStops(window);
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        const bool control = (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
        if (!control || !widget->isVisible() || !widget->isEnabled()) continue;
        EXPECT_TRUE(stops.contains(widget)) << describeWidget(*widget);
        // A combo box gives its choice as its name on some platforms.
        const QString name = qobject_cast<QComboBox*>(widget)
                                 ? widget->accessibleName()
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        EXPECT_FALSE(name.isEmpty()) << describeWidget(*widget);
    }
}

TEST_F(Editing, TabReachesEveryControlOfEveryViewAndEachHasAName) {
    auto& tabs = findWidget<QTabBar>(window);
    for (int tab = 1; tabs.isTabVisible(tab); ++tab) {
        expectControlsReachableAndNamed(window);
        QTest::keyClick(&tabs, Qt::Key_Right);
        ASSERT_EQ(tabs.currentIndex(), tab);
    }
    openSource(kDoublingKernel);
    expectControlsReachableAndNamed(window);
    EXPECT_EQ(getEditor().toPlainText(), kDoublingKernel);
    LessonPlayer player(window);
    player.open(parseLesson("a", "launchscope lesson 1\nstep: A\nrun: saxpy-broken\nview: window"));
    ASSERT_TRUE(waitForResult());
    expectControlsReachableAndNamed(window);
}

TEST_F(Editing, TabIndentsWhileTypingAndLeavesAfterEscape) {
    openSource(kDoublingKernel);
    getEditor().setFocus(Qt::TabFocusReason);
    for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Tab, Qt::Key_Tab}) QTest::keyClick(&getEditor(), key);
    EXPECT_TRUE(getEditor().toPlainText().startsWith("\t\t__global__"));
    for (const Qt::Key key : {Qt::Key_Escape, Qt::Key_Tab}) QTest::keyClick(&getEditor(), key);
    EXPECT_FALSE(getEditor().hasFocus());
    EXPECT_EQ(getEditor().toPlainText().count('\t'), 2);
}

TEST_F(Editing, AllTabsFitBesideAFile) {
    openSource(kDoublingKernel);
    QApplication::processEvents();
    const auto& tabs = findWidget<QTabBar>(window);
    EXPECT_GE(tabs.width(), tabs.sizeHint().width());
}

}  // namespace
}  // namespace launchscope
