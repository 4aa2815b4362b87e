#include "panels/figure_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QTimer>
#include <QToolTip>

#include "graphics/widgets.h"
#include "panels/navigation.h"
#include "scene/description.h"

namespace launchscope::ui {
namespace {

constexpr double kZoomStep = 1.5;
/// A timing view waits this long for a new launch's times before it repaints. Repainting the old times would
/// delay the index map.
constexpr int kTimingDelayMs = 40;

/// `fade` is false if only the times are outdated. They lag behind every slider step, so fading them would
/// flicker.
void markOutdated(const Canvas& canvas, const QRectF& box, bool fade) {
    QColor overlay = canvas.theme.surface;
    overlay.setAlpha(120);
    if (fade) canvas.painter.fillRect(box, overlay);
    const QString text = "previous launch";
    canvas.drawBadge(
        box.topRight() + QPointF(-canvas.theme.measureTextWidth(text) / 2 - 10, canvas.theme.fontPixels),
        text, FontRole::Small, canvas.theme.warning);
}

}  // namespace

FigureView::FigureView(SceneModel& model, const Figure& figure) : model_(model), figure_(figure) {
    setObjectName(toQString(figure.getName()));
    setAccessibleName(figure.getLabel());
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 130);
    auto* repaintTimer = new QTimer(this);
    repaintTimer->setSingleShot(true);
    repaintTimer->setInterval(kTimingDelayMs);
    connect(repaintTimer, &QTimer::timeout, this, qOverload<>(&QWidget::update));
    connect(&model, &SceneModel::changed, this, [this, repaintTimer] {
        const Scene& scene = model_.getScene();
        if (figure_.isTimed() && !scene.timesAreCurrent && scene.resultIsCurrent) {
            if (!repaintTimer->isActive()) repaintTimer->start();
            return;
        }
        repaintTimer->stop();
        update();
    });
    connect(&model, &SceneModel::selected, this, &FigureView::scrollToSelection);
    connect(&model, &SceneModel::viewportChanged, this, [this](const std::string& name) {
        if (name == figure_.getName()) update();
    });
}

Frame FigureView::getFrame() const {
    return {model_.getScene(), QRectF(rect()).adjusted(3, 3, -3, -3)};
}

std::optional<Plane> FigureView::getPlane() const {
    return isEmpty() ? std::nullopt : figure_.getPlane(getFrame());
}

Selection FigureView::hitTest(QPointF point) const {
    const Selection selected = isEmpty() ? Selection() : figure_.hitTest(getFrame(), point);
    return isValidSelection(model_.getScene().result, selected) ? selected : Selection();
}

void FigureView::pan(QPointF pixels) {
    if (const auto now = getPlane())
        model_.setViewport(figure_.getName(), panViewport(*now, getViewport(), pixels));
}

void FigureView::resetZoom() {
    model_.setViewport(figure_.getName(), {});
}

void FigureView::zoom(QPointF pixel, double factor, bool rowsOnly) {
    const auto now = getPlane();
    if (!now || figure_.getWheelMode() == Figure::WheelMode::Scrolls) return;
    const bool both = figure_.getWheelMode() == Figure::WheelMode::ZoomsBoth;
    model_.setViewport(figure_.getName(),
                       zoomViewport(*now, pixel, factor, both || !rowsOnly, both || rowsOnly));
}

void FigureView::showEvent(QShowEvent*) {
    if (hasPendingScroll_) QTimer::singleShot(0, this, &FigureView::scrollToSelection);
}

void FigureView::scrollToSelection() {
    hasPendingScroll_ = !isVisible();
    if (hasPendingScroll_) return;
    const auto now = getPlane();
    const auto position = now ? figure_.locateHighlight(getFrame()) : std::nullopt;
    if (now && position)
        model_.setViewport(figure_.getName(), scrollViewportTo(*now, getViewport(), *position));
}

void FigureView::moveSelection(QPoint by) {
    const Selection next = isEmpty() ? Selection() : figure_.moveSelection(getFrame(), by);
    if (isValidSelection(model_.getScene().result, next)) model_.select(next);
}

void FigureView::paintEvent(QPaintEvent*) {
    const Scene& scene = model_.getScene();
    {
        QPainter painter(this);
        const Canvas canvas{painter, scene.theme};
        painter.fillRect(rect(), scene.theme.surface);
        figure_.draw(canvas, getFrame());
        const bool outdated = !scene.resultIsCurrent || (figure_.isTimed() && !scene.timesAreCurrent);
        if (outdated && !isEmpty()) markOutdated(canvas, rect(), !scene.resultIsCurrent);
        if (hasFocus() && hasKeyboardFocus_) {
            painter.setPen(QPen(scene.theme.accent, 2));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(rect().adjusted(1, 1, -1, -1));
        }
    }
    emit painted();
}

void FigureView::focusInEvent(QFocusEvent* event) {
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason)
        hasKeyboardFocus_ =
            event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    update();
}

void FigureView::wheelEvent(QWheelEvent* event) {
    QToolTip::hideText();
    const double notches = event->angleDelta().y() / 120.0;
    if (figure_.getWheelMode() == Figure::WheelMode::Scrolls) {
        pan({0, notches * QApplication::wheelScrollLines() * getPlane().value_or(Plane()).y.unit});
    } else if (notches != 0) {
        zoom(event->position(), std::pow(kZoomStep, notches), event->modifiers() & Qt::ControlModifier);
    } else {
        pan({event->angleDelta().x() / 2.0, 0});
    }
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    dragPosition_ = event->position();
    dragged_ = false;
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    if (!dragPosition_) return showHover(*event);
    const QPointF moved = event->position() - *dragPosition_;
    if (!dragged_ && moved.manhattanLength() < QApplication::startDragDistance()) return;
    dragged_ = true;
    dragPosition_ = event->position();
    setCursor(Qt::ClosedHandCursor);
    pan(moved);
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    if (dragPosition_ && !dragged_ && event->button() == Qt::LeftButton) click(event->position());
    dragPosition_.reset();
    unsetCursor();
}

void FigureView::click(QPointF point) {
    const HoverInfo hoverInfo = getHoverInfo(point);
    if (hoverInfo.call) return model_.selectCall(*hoverInfo.call);
    if (!hoverInfo.launch) return model_.select(hitTest(point));
    emit model_.launchChosen(*hoverInfo.launch);
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
    zoom(event->position(), 4);
}

void FigureView::showHover(const QMouseEvent& event) {
    const Selection selected = hitTest(event.position());
    const HoverInfo hoverInfo =
        std::holds_alternative<std::monostate>(selected)
            ? getHoverInfo(event.position())
            : HoverInfo{toQString(describeSelection(model_.getScene().result, selected).toString())};
    setCursor(hoverInfo.launch || hoverInfo.call ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (hoverInfo.text.isEmpty()) return QToolTip::hideText();
    QToolTip::showText(
        event.globalPosition().toPoint(),
        escapeToolTip(hoverInfo.text + (hoverInfo.launch ? "\nClick to load this launch." : "")), this);
}

void FigureView::leaveEvent(QEvent*) {
    QToolTip::hideText();
}

void FigureView::keyPressEvent(QKeyEvent* event) {
    const auto zoomOnSelection = [this](double factor) {
        zoom(rect().center(), factor);
        scrollToSelection();
    };
    switch (event->key()) {
        case Qt::Key_Left: return moveSelection({-1, 0});
        case Qt::Key_Right: return moveSelection({1, 0});
        case Qt::Key_Up: return moveSelection({0, -1});
        case Qt::Key_Down: return moveSelection({0, 1});
        case Qt::Key_PageUp: return pan({0, height() * 0.8});
        case Qt::Key_PageDown: return pan({0, height() * -0.8});
        case Qt::Key_Plus:
        case Qt::Key_Equal: return zoomOnSelection(kZoomStep);
        case Qt::Key_Minus: return zoomOnSelection(1 / kZoomStep);
        case Qt::Key_0:
        case Qt::Key_Home: return resetZoom();
        case Qt::Key_Escape: return model_.select({});
        default: QWidget::keyPressEvent(event);
    }
}

}  // namespace launchscope::ui
