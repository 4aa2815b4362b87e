#pragma once

#include "graphics/legend.h"
#include "scene/scene.h"
#include "views/warp/memory_panel.h"

namespace launchscope::ui {

/// Returns panels of the block's memory after `completedSteps` steps. They highlight the last step's accesses
/// or, at a barrier or the end, all accesses since the previous barrier.
std::vector<MemoryPanel> makeStepPanels(const Scene& scene, const BlockLog& log, size_t completedSteps);

/// Returns the legend for makeStepPanels.
Legend makeStepLegend(const Theme& theme, const BlockLog& log, size_t completedSteps);

}  // namespace launchscope::ui
