#pragma once

#include "graphics/widgets.h"

namespace launchscope::ui {

/// The displayed text of a lesson step. Empty fields are hidden.
struct LessonPage {
    QString progress;  ///< The lesson's title and the step number.
    QString title;
    QString text;
    QString question;
    QString answer;
    bool waiting = false;  ///< The answer is hidden while the class predicts it.
    bool first = false;
    bool last = false;
};

/// Shows a lesson step's text and the navigation buttons.
class LessonBar : public Card {
    Q_OBJECT

public:
    LessonBar();

    void showPage(const LessonPage& page);

signals:
    void backChosen();
    void nextChosen();
    void closeChosen();
    void controlsChosen(bool shown);

private:
    QLabel* progress_;
    QLabel* title_;
    QLabel* text_;
    QLabel* question_;
    QLabel* answer_;
    QToolButton* back_;
    QToolButton* next_;
};

}  // namespace launchscope::ui
