#pragma once

#include "scene/scene_model.h"

class QWidget;

// Small controls for a pane's header, each bound to one setting of the scene.

namespace launchscope::ui {

QWidget* makeBufferComboBox(SceneModel& model);
QWidget* makeColourComboBox(SceneModel& model);
QWidget* makeLogTimeCheckBox(SceneModel& model);
QWidget* makeGroupComboBox(SceneModel& model);
QWidget* makeArchitectureComboBox(SceneModel& model);
QWidget* makeBaselineCheckBox(SceneModel& model);

}  // namespace launchscope::ui
