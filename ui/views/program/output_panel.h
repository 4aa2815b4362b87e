#pragma once

#include "data/launch_result.h"
#include "graphics/canvas.h"

namespace launchscope::ui {

/// Paints the last lines of the program's standard output and standard error, and how it ended.
void paintProgramOutput(const Canvas& canvas, const QRectF& box, const LaunchResult& result);

}  // namespace launchscope::ui
