#pragma once

#include <QObject>

#include "lessons/lesson.h"

namespace launchscope {

namespace ui {
class MainWindow;
}

/// Plays a lesson in a window. Intercepts Page Up and Page Down while a lesson is open.
class LessonPlayer : public QObject {
public:
    explicit LessonPlayer(ui::MainWindow& window);

    void open(Lesson lesson);
    void close();
    /// Reveals the hidden answer, or else goes to the next step.
    void showNext();
    void showPrevious();

private:
    void enterStep(size_t index, bool isAnswerShown);
    void updateFromResult();
    void showPage();
    bool eventFilter(QObject* watched, QEvent* event) override;
    const LessonStep& getStep() const { return lesson_.steps.at(index_); }

    ui::MainWindow& window_;
    Lesson lesson_;  ///< Has no steps while no lesson is open.
    size_t index_ = 0;
    Request request_;
    LaunchResult result_;  ///< Result of `request_`. Later control changes do not replace it.
    bool isAnswerHidden_ = false;
    bool areViewSettingsApplied_ = false;  ///< They apply once per step, so the user's changes persist.
};

void addLessonMenu(ui::MainWindow& window, LessonPlayer& player);

}  // namespace launchscope
