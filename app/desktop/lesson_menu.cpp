#include <QFileDialog>
#include <QMenuBar>

#include "desktop/lesson_player.h"
#include "graphics/text.h"
#include "lessons/launch_text.h"
#include "support/error.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr auto kLessonFilter = "Lessons (*.lesson *.txt);;All files (*)";

void openLessonFile(ui::MainWindow& window, LessonPlayer& player) try {
    const QString file = QFileDialog::getOpenFileName(&window, "Open a lesson", {}, kLessonFilter);
    if (!file.isEmpty()) player.open(loadLesson(file.toStdString()));
} catch (const InputError& error) {
    window.setResultsHidden(false);
    window.showProblem(error.what());
}

void addStepToFile(ui::MainWindow& window, QString& lastFile) try {
    const std::string step =
        formatLessonStep(window.getRequest(), window.getModel().getScene(), window.getActiveView());
    const QString file =
        QFileDialog::getSaveFileName(&window, "Add the step to a new or existing lesson", lastFile,
                                     kLessonFilter, nullptr, QFileDialog::DontConfirmOverwrite);
    if (file.isEmpty()) return;
    appendStep(file.toStdString(), step);
    lastFile = file;
} catch (const InputError& error) {
    window.showProblem(error.what());
}

}  // namespace

void addLessonMenu(ui::MainWindow& window, LessonPlayer& player) {
    QMenu* menu = window.menuBar()->addMenu("&Lessons");
    int number = 0;
    for (const Lesson& lesson : getBuiltInLessons())
        menu->addAction(ui::formatQString("{}. {}", ++number, lesson.title), &player,
                        [&player, &lesson] { player.open(lesson); });
    menu->addSeparator();
    menu->addAction("&Open a lesson…", QKeySequence("Ctrl+L"), &player,
                    [&] { openLessonFile(window, player); });
    menu->addAction(
        "&Add this as a step…", QKeySequence("Ctrl+Shift+L"), &player,
        [&window, lastFile = QString("my.lesson")]() mutable { addStepToFile(window, lastFile); });
    menu->addAction("&Close the lesson", &player, &LessonPlayer::close);
}

}  // namespace launchscope
