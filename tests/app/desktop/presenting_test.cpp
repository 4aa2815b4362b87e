#include <QAction>
#include <QSplitter>
#include <QTemporaryDir>

#include "desktop/application.h"
#include "desktop/controller.h"
#include "desktop/desktop.h"
#include "desktop/launch_actions.h"
#include "desktop/lesson_player.h"
#include "desktop/settings.h"
#include "files/text_file.h"
#include "graphics/dark_theme.h"
#include "panels/figure_view.h"
#include "temporary_home_directory.h"
#include "ui/qt_test.h"
#include "window/menus.h"

namespace launchscope {
namespace {

using Presenting = QtTest;

TEST_F(Presenting, AQuestionHidesItsAnswerAndViewUntilPageDown) {
    Controller controller;
    ui::MainWindow& window = controller.getWindow();
    window.show();
    LessonPlayer player(window);
    player.open(parseLesson(
        "a",
        "launchscope lesson 1\nstep: A\nrun: saxpy --n 100 --block 32\nview: threads\nselect: block 2\n"
        "ask: Idle of {threads}?\nanswer: {idle_threads}\nstep: B\nrun: blur"));
    ASSERT_TRUE(
        QTest::qWaitFor([&] { return getLabelText(window, "lessonQuestion") == "Idle of 128?"; }, 60'000));
    const auto shown = [&](const char* name) { return findWidget<ui::FigureView>(window, name).isVisible(); };
    EXPECT_FALSE(shown("threads"));
    EXPECT_EQ(getLabelText(window, "lessonAnswer"), "");
    QTest::keyClick(&window, Qt::Key_PageDown);
    EXPECT_EQ(getLabelText(window, "lessonAnswer"), "28");
    EXPECT_TRUE(shown("threads") && !shown("index"));
    EXPECT_EQ(window.getModel().getScene().state.selection, ui::Selection(ui::BlockSelection{2}));
    QTest::keyClick(&window, Qt::Key_PageDown);
    EXPECT_EQ(window.getRequest().workload, "blur");
    QTest::keyClick(&window, Qt::Key_PageUp);
    EXPECT_EQ(window.getRequest().workload, "saxpy");
    player.close();
    EXPECT_TRUE(shown("threads") && shown("index") && shown("timing"));
}

TEST_F(Presenting, ALessonFileOpensAsALessonAndNotAsSource) {
    const TemporaryHomeDirectory home;
    Application application;
    const QString file = home.getPath("week.lesson");
    writeTextFile(file.toStdString(), "launchscope lesson 1\nstep: First\nrun: saxpy");
    application.getDocument().open(file);
    EXPECT_EQ(getLabelText(application.getWindow(), "lessonTitle"), "First");
    EXPECT_FALSE(application.getWindow().getRequest().file);
}

TEST_F(Presenting, AStepSweepsItsLaunch) {
    Controller controller;
    LessonPlayer player(controller.getWindow());
    player.open(parseLesson(
        "a", "launchscope lesson 1\nstep: A\nrun: saxpy --no-timing\nsweep: block 32, 64\nview: sweep"));
    const auto& sweep = controller.getWindow().getModel().getScene().sweep;
    ASSERT_TRUE(QTest::qWaitFor([&] { return sweep && sweep->finished; }, 60'000));
    EXPECT_EQ(sweep->points.at(1).launch.block, Dim3{64});
    EXPECT_EQ(findWidget<QComboBox>(controller.getWindow(), "over").currentText(), "over block");
}

TEST_F(Presenting, UndoAndRedoRestoreLaunches) {
    ui::MainWindow window(listWorkloads());
    addUndoActions(window);
    for (const char* workload : {"add", "blur", "blur", "scan"}) window.setRequest({.workload = workload});
    const auto after = [&](const char* action) {
        findWidget<QAction>(window, action).trigger();
        return window.getRequest().workload;
    };
    EXPECT_EQ(after("undo"), "blur");
    EXPECT_EQ(after("undo"), "add");
    EXPECT_EQ(after("undo"), "add");
    EXPECT_EQ(after("redo"), "blur");
    window.setRequest({.workload = "saxpy"});
    EXPECT_EQ(after("redo"), "saxpy");
}

TEST_F(Presenting, FullScreenEnlargesAndRestoresTheFont) {
    ui::MainWindow window(listWorkloads());
    window.setPresentationMode(true);
    EXPECT_GT(window.getModel().getScene().theme.fontPixels, ui::Theme().fontPixels);
    window.setPresentationMode(false);
    EXPECT_EQ(window.getModel().getScene().theme.fontPixels, ui::Theme().fontPixels);
}

TEST_F(Presenting, ALayoutWithoutTheDragFlagKeepsItsWidths) {
    ui::MainWindow before(listWorkloads());
    before.show();
    findWidget<QSplitter>(before).setSizes({0, 500, 500});
    ui::MainWindow after(listWorkloads());
    after.restoreLayout(before.saveLayout().chopped(1));
    after.show();
    EXPECT_EQ(findWidget<QSplitter>(after).sizes().at(0), 0);
}

TEST_F(Presenting, TheLaunchThemeAndLayoutAreRestored) {
    const QTemporaryDir directory;
    QSettings settings(directory.filePath("settings.ini"), QSettings::IniFormat);
    ui::MainWindow before(listWorkloads());
    EXPECT_EQ(restoreSettings(settings, before, getDefaultRequest()), getDefaultRequest());
    before.show();
    before.setRequest({.workload = "blur", .n = Dim3{30, 20}});
    findWidget<QAction>(before, "dark").trigger();
    ui::setTextSize(before, 16);
    findWidget<QSplitter>(before).setSizes({0, 500, 500});
    emit findWidget<QSplitter>(before).splitterMoved(0, 1);
    saveSettings(settings, before);
    ui::MainWindow after(listWorkloads());
    EXPECT_EQ(restoreSettings(settings, after, getDefaultRequest()), before.getRequest());
    after.show();
    EXPECT_EQ(after.getModel().getScene().theme.surface, ui::makeDarkTheme().surface);
    EXPECT_EQ(after.getModel().getScene().theme.fontPixels, 16);
    EXPECT_EQ(findWidget<QSplitter>(after).sizes().at(0), 0);
}

}  // namespace
}  // namespace launchscope
