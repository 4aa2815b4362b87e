#pragma once

#include <QWidget>

#include "scene/scene_model.h"
#include "views/figure/figure.h"

namespace launchscope::ui {

/// Shows a figure of the shared scene, and turns the mouse and the keys into zoom, pan and selection.
class FigureView : public QWidget {
    Q_OBJECT

public:
    FigureView(SceneModel& model, const Figure& figure);

    const Figure& getFigure() const { return figure_; }
    /// Returns nullopt if the figure is empty, or cannot zoom or scroll.
    std::optional<Plane> getPlane() const;
    void pan(QPointF pixels);
    void resetZoom();

signals:
    void painted();

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    Frame getFrame() const;
    Viewport getViewport() const { return model_.getScene().getViewport(figure_.getName()); }
    bool isEmpty() const { return !figure_.getPlaceholderText(model_.getScene()).isEmpty(); }
    Selection hitTest(QPointF point) const;
    HoverInfo getHoverInfo(QPointF point) const {
        return isEmpty() ? HoverInfo() : figure_.getHoverInfo(getFrame(), point);
    }
    void click(QPointF point);
    void zoom(QPointF pixel, double factor, bool rowsOnly = false);
    void scrollToSelection();
    void moveSelection(QPoint by);
    void showHover(const QMouseEvent& event);

    SceneModel& model_;
    const Figure& figure_;
    std::optional<QPointF> dragPosition_;  ///< The last mouse position while a button is pressed.
    bool dragged_ = false;
    bool hasKeyboardFocus_ = false;
    bool hasPendingScroll_ = false;  ///< The selection changed while the view was hidden.
};

}  // namespace launchscope::ui
