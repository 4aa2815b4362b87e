#include "panels/navigation.h"

#include <algorithm>

namespace launchscope::ui {

Viewport zoomViewport(const Plane& plane, QPointF pixel, double factor, bool zoomX, bool zoomY) {
    const auto zoomAxis = [&](const Axis& axis, double anchor, bool isEnabled, double maxZoom) {
        const double from = zoomX && zoomY ? std::max(plane.x.factor, plane.y.factor) : axis.factor;
        const double newFactor = std::clamp(from * factor, 1.0, std::max(1.0, maxZoom));
        return isEnabled ? axis.zoomAt(anchor, newFactor < 1.001 ? 1 : newFactor) : axis.panBy(0);
    };
    // If only the rows zoom, the limit is one row per view.
    Viewport viewport{zoomAxis(plane.x, pixel.x(), zoomX, plane.maxZoom),
                      zoomAxis(plane.y, pixel.y(), zoomY,
                               plane.maxRowZoom.value_or(zoomX ? plane.maxZoom : plane.y.extent))};
    if (zoomX && zoomY && viewport.isZoomed()) viewport.columns = int64_t(plane.x.extent);
    return viewport;
}

Viewport panViewport(const Plane& plane, Viewport viewport, QPointF pixels) {
    viewport.x = plane.x.panBy(pixels.x());
    viewport.y = plane.y.panBy(pixels.y());
    return viewport;
}

Viewport scrollViewportTo(const Plane& plane, Viewport viewport, QPointF content) {
    viewport.x = plane.x.scrollToInclude(content.x());
    viewport.y = plane.y.scrollToInclude(content.y());
    return viewport;
}

}  // namespace launchscope::ui
