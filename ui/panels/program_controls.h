#pragma once

#include <QTimer>
#include <QWidget>

#include "scene/scene_model.h"

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace launchscope::ui {

/// The controls of the program view: a play head over the launches, the axis, and the full output.
class ProgramControls : public QWidget {
public:
    explicit ProgramControls(SceneModel& model);

private:
    void setPlaying(bool isPlaying);
    void selectLaunchCall(size_t index);
    /// Selects the next launch whose result is kept, or stops playing.
    void advance();
    void syncWithScene();
    void showOutputDialog();

    SceneModel& model_;
    QToolButton* play_;
    QSlider* launchSlider_;
    QLabel* position_;
    QComboBox* axis_;
    QTimer stepTimer_;
};

}  // namespace launchscope::ui
