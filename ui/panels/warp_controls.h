#pragma once

#include "scene/scene_model.h"

namespace launchscope::ui {

/// Chooses the warp, the source line, and one of that line's instructions.
QWidget* makeWarpControl(SceneModel& model);

/// Steps through the block by line or by barrier.
QWidget* makeStepControl(SceneModel& model);

}  // namespace launchscope::ui
