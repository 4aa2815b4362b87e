#include "panels/lesson_bar.h"

#include <QBoxLayout>

namespace launchscope::ui {

LessonBar::LessonBar()
    : progress_(makeLabel({}, LabelStyle::Muted)),
      title_(makeLabel({}, LabelStyle::Heading)),
      text_(makeLabel({})),
      question_(makeLabel({}, LabelStyle::Strong)),
      answer_(makeLabel({})),
      back_(makeToolButton("Back", "The previous step (Page Up)")),
      next_(makeToolButton("Next", "The answer, or the next step (Page Down)")) {
    setAccessibleName("Lesson");
    QToolButton* close = makeToolButton("Close", "Leave the lesson, and keep its launch");
    QToolButton* controls = makeToolButton("Controls", "Show the launch's controls and all tabs");
    controls->setCheckable(true);
    connect(controls, &QToolButton::toggled, this, &LessonBar::controlsChosen);
    progress_->setWordWrap(false);
    progress_->setMinimumWidth(1);
    auto* header = new QHBoxLayout;
    header->setSpacing(6);
    header->addWidget(progress_, 1);
    for (QToolButton* button : {back_, next_, controls, close}) header->addWidget(button);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(11, 4, 11, 8);
    column->setSpacing(4);
    column->addLayout(header);
    const auto add = [column](QLabel* label, const char* name) {
        label->setObjectName(name);
        label->setMinimumWidth(1);
        column->addWidget(label);
    };
    add(title_, "lessonTitle");
    add(text_, "lessonText");
    add(question_, "lessonQuestion");
    add(answer_, "lessonAnswer");
    column->setStretchFactor(question_, 1);
    connect(back_, &QToolButton::clicked, this, &LessonBar::backChosen);
    connect(next_, &QToolButton::clicked, this, &LessonBar::nextChosen);
    connect(close, &QToolButton::clicked, this, &LessonBar::closeChosen);
}

void LessonBar::showPage(const LessonPage& page) {
    progress_->setText(page.progress);
    setTextOrHide(*title_, page.title);
    setTextOrHide(*text_, page.text);
    setTextOrHide(*question_, page.question);
    setTextOrHide(*answer_, page.answer);
    setStyleProperty(*question_, "waiting", page.waiting);
    question_->setAlignment(page.waiting ? Qt::AlignCenter : Qt::AlignLeft);
    back_->setEnabled(!page.first);
    next_->setEnabled(page.waiting || !page.last);
    next_->setText(page.waiting ? "Answer" : "Next");
    show();
}

}  // namespace launchscope::ui
