#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "graphics/widgets.h"
#include "scene/scene_model.h"

class QSlider;

namespace launchscope::ui {

/// Plays, pauses and scrubs the scene's play head. At its right end the play head is off.
class PlayControl : public QWidget {
public:
    explicit PlayControl(SceneModel& model);

private:
    void setPlaying(bool playing);
    void advance();
    void syncWithScene();

    SceneModel& model_;
    QToolButton* play_;
    QSlider* scrub_;
    QComboBox* speed_;
    QLabel* clock_;
    QTimer frameTimer_;
    QElapsedTimer frameClock_;
};

}  // namespace launchscope::ui
