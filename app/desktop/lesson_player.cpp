#include "desktop/lesson_player.h"

#include <QCoreApplication>
#include <QKeyEvent>

#include "export/output_paths.h"
#include "graphics/text.h"
#include "lessons/placeholders.h"
#include "options/view_settings.h"
#include "panels/lesson_bar.h"
#include "window/main_window.h"

namespace launchscope {

LessonPlayer::LessonPlayer(ui::MainWindow& window) : window_(window) {
    connect(&window.getLessonBar(), &ui::LessonBar::nextChosen, this, &LessonPlayer::showNext);
    connect(&window.getLessonBar(), &ui::LessonBar::backChosen, this, &LessonPlayer::showPrevious);
    connect(&window.getLessonBar(), &ui::LessonBar::closeChosen, this, &LessonPlayer::close);
    connect(&window.getModel(), &ui::SceneModel::resultChanged, this, &LessonPlayer::updateFromResult);
    // A block's log may arrive after the run's result.
    connect(&window.getModel(), &ui::SceneModel::logArrived, this, [this] {
        if (!lesson_.steps.empty() && result_.trace == window_.getModel().getScene().result.trace) showPage();
    });
}

void LessonPlayer::open(Lesson lesson) {
    if (!window_.confirmDiscardSource()) return;
    lesson_ = std::move(lesson);
    setInputPaths(window_, "lesson", {lesson_.path});
    QCoreApplication::instance()->installEventFilter(this);
    enterStep(0, false);
}

void LessonPlayer::close() {
    QCoreApplication::instance()->removeEventFilter(this);
    lesson_ = {};
    setInputPaths(window_, "lesson", {});
    result_ = {};
    isAnswerHidden_ = false;
    window_.getLessonBar().hide();
    window_.setResultsHidden(false);
    window_.showSingleView("");
}

void LessonPlayer::showNext() {
    if (std::exchange(isAnswerHidden_, false)) return showPage();
    if (index_ + 1 < lesson_.steps.size() && window_.confirmDiscardSource()) enterStep(index_ + 1, false);
}

void LessonPlayer::showPrevious() {
    if (!lesson_.steps.empty() && index_ > 0 && window_.confirmDiscardSource()) enterStep(index_ - 1, true);
}

void LessonPlayer::enterStep(size_t index, bool isAnswerShown) {
    index_ = index;
    isAnswerHidden_ = !isAnswerShown && !getStep().question.empty();
    areViewSettingsApplied_ = false;
    result_ = {};
    request_ = getStep().request;
    request_.profile = window_.getRequest().profile;
    request_.device = window_.getRequest().device;
    window_.showSingleView(getStep().view == "window" ? "" : getStep().view);
    showPage();
    window_.getLessonBar().setFocus();  // Otherwise Close gets the focus.
    window_.setRequest(request_);
    if (getStep().sweep) window_.beginSweep(*getStep().sweep);
}

void LessonPlayer::updateFromResult() {
    if (lesson_.steps.empty() || window_.getRequest() != request_) return;
    ui::Scene scene = window_.getModel().getScene();
    result_ = scene.result;
    showPage();
    if (std::exchange(areViewSettingsApplied_, true)) return;
    scene.state = {};
    scene.sweep.reset();
    scene.show(result_);
    applyViewSettings(scene, getStep().viewSettings);
    window_.getModel().replace(std::move(scene));
    emit window_.getModel().selected();
}

void LessonPlayer::showPage() {
    const auto fillText = [this](const std::string& text) {
        return ui::toQString(fillPlaceholders(text, result_, getStep().viewSettings));
    };
    const bool isAnswerShown = !isAnswerHidden_ && !getStep().answer.empty();
    window_.setResultsHidden(isAnswerHidden_);
    window_.getLessonBar().showPage(
        {.progress = ui::formatQString("{} · {} of {}", lesson_.title, index_ + 1, lesson_.steps.size()),
         .title = ui::toQString(getStep().title),
         .text = isAnswerShown ? "" : fillText(getStep().text),
         .question = fillText(getStep().question),
         .answer = isAnswerShown ? fillText(getStep().answer) : "",
         .waiting = isAnswerHidden_,
         .first = index_ == 0,
         .last = index_ + 1 == lesson_.steps.size()});
}

/// Handles Page Up and Page Down. The editor and the sliders would override a shortcut, and a presentation
/// remote cannot move the focus.
bool LessonPlayer::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !watched->isWidgetType()) return false;
    if (static_cast<QWidget*>(watched)->window() != &window_) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_PageDown) showNext();
    if (key == Qt::Key_PageUp) showPrevious();
    return key == Qt::Key_PageDown || key == Qt::Key_PageUp;
}

}  // namespace launchscope
