#pragma once

#include "graphics/axis.h"

// These return a view's next viewport. `plane` is its current state.

namespace launchscope::ui {

/// Zooms by `factor`, within the plane's limits, and keeps the content under `pixel` where it is.
Viewport zoomViewport(const Plane& plane, QPointF pixel, double factor, bool zoomX, bool zoomY);
Viewport panViewport(const Plane& plane, Viewport viewport, QPointF pixels);
Viewport scrollViewportTo(const Plane& plane, Viewport viewport, QPointF content);

}  // namespace launchscope::ui
