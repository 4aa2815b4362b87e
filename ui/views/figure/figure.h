#pragma once

#include <optional>
#include <string>

#include "graphics/canvas.h"
#include "scene/scene.h"

namespace launchscope::ui {

/// A scene and the rectangle it is laid out in.
struct Frame {
    const Scene& scene;
    QRectF box;
};

/// The tooltip and click action for a point that has nothing to select.
struct HoverInfo {
    QString text;
    std::optional<Request> launch;  ///< The launch that a click loads.
    std::optional<uint32_t> call;   ///< The index of the program's call that a click selects.
};

/// One view of a scene. It is stateless, so a widget and an exported image show the same drawing at different
/// sizes. If getPlaceholderText returns text, only getName, getLabel, getCaption, isTimed and draw may be
/// called.
class Figure {
public:
    enum class WheelMode { ZoomsBoth, ZoomsTime, Scrolls };

    virtual ~Figure() = default;

    /// Returns the view's name for `--export`.
    virtual std::string getName() const = 0;
    virtual QString getLabel() const = 0;
    /// Returns true if the figure draws Scene::timed instead of Scene::result.
    virtual bool isTimed() const { return false; }
    virtual QString getPlaceholderText(const Scene& scene) const;
    virtual QString getTitle(const Scene& scene) const = 0;
    /// Returns the launch configuration and the device, for an exported image.
    virtual QString getCaption(const Scene& scene) const;
    virtual void paint(const Canvas& canvas, const Frame& frame) const = 0;

    virtual WheelMode getWheelMode() const { return WheelMode::ZoomsBoth; }
    /// Returns nullopt if the figure cannot zoom or scroll.
    virtual std::optional<Plane> getPlane(const Frame&) const { return std::nullopt; }
    virtual Selection hitTest(const Frame&, QPointF) const { return {}; }
    virtual HoverInfo getHoverInfo(const Frame&, QPointF) const { return {}; }
    /// Returns the selection after an arrow key moves it by the given offset.
    virtual Selection moveSelection(const Frame&, QPoint) const { return {}; }
    /// Returns the centre of the first highlighted item, in the plane's content coordinates.
    virtual std::optional<QPointF> locateHighlight(const Frame&) const { return std::nullopt; }

    /// Paints the figure, or its placeholder text if it has no data.
    void draw(const Canvas& canvas, const Frame& frame) const;
};

/// Like Figure::getPlaceholderText, but also reports a kernel that has no buffer.
QString getBufferPlaceholderText(const Figure& figure, const Scene& scene);

/// Explains why `result` has no `kind` timeline. `reason` applies if the run does have GPU times.
QString getTimelinePlaceholderText(const LaunchResult& result, std::string_view kind,
                                   const std::string& reason = {});

}  // namespace launchscope::ui
