#include "panels/figure_pane.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QStackedLayout>
#include <QTabBar>
#include <QToolTip>

#include "export/image_dialog.h"

namespace launchscope::ui {
namespace {

constexpr QSize kSlideSize(1920, 1080);

}  // namespace

FigurePane::FigurePane(SceneModel& model, const std::vector<const Figure*>& figures)
    : model_(model),
      header_(new QHBoxLayout),
      controls_(new QHBoxLayout),
      views_(new QStackedLayout),
      scroll_(new QScrollBar),
      fit_(makeToolButton("Fit", "Zoom out fully (0). The wheel zooms, and dragging pans.")) {
    auto* body = new QHBoxLayout;
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 5, 6, 5);
    column->setSpacing(2);
    column->addLayout(header_);
    column->addLayout(body, 1);
    body->addLayout(views_, 1);
    body->addWidget(scroll_);
    scroll_->hide();
    fit_->setEnabled(false);
    for (const Figure* figure : figures) {
        auto* added = new FigureView(model, *figure);
        views_->addWidget(added);
        // Queued, because showing the scroll bar resizes the view that is being painted.
        connect(added, &FigureView::painted, this, &FigurePane::syncWithView, Qt::QueuedConnection);
    }
    addHeading(figures);
    controls_->setSpacing(6);
    header_->addStretch();
    if (figures.size() == 1) {
        header_->addLayout(controls_);
    } else {
        column->insertLayout(1, controls_);
    }
    addButtons();
    connect(scroll_, &QScrollBar::valueChanged, this, [this](int row) {
        if (const auto plane = getView().getPlane())
            getView().pan({0, (plane->y.first - row) * plane->y.unit});
    });
}

FigureView& FigurePane::getView() const {
    return *static_cast<FigureView*>(views_->currentWidget());
}

void FigurePane::addHeading(const std::vector<const Figure*>& figures) {
    heading_ = makeLabel(figures.front()->getLabel(), LabelStyle::Heading);
    heading_->setWordWrap(false);
    heading_->setContentsMargins(3, 4, 3, 4);
    header_->addWidget(heading_);
    if (figures.size() == 1) return;
    heading_->hide();
    auto* tabs = new QTabBar;
    tabs->setAccessibleName("Views");
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    for (const Figure* figure : figures) tabs->addTab(figure->getLabel());
    connect(tabs, &QTabBar::currentChanged, views_, &QStackedLayout::setCurrentIndex);
    tabs->setToolTip("Double-click to maximize or restore these views");
    connect(tabs, &QTabBar::tabBarDoubleClicked, this, &FigurePane::maximizeToggled);
    header_->addWidget(tabs);
}

void FigurePane::showTabs(bool shown) {
    findChild<QTabBar*>()->setVisible(shown);
    heading_->setVisible(!shown);
    heading_->setText(getView().getFigure().getLabel());
}

void FigurePane::addButtons() {
    QToolButton* copy = makeToolButton("Copy", "Copy this view to the clipboard as an image");
    QToolButton* save = makeToolButton("PNG", "Save this view as PNG, SVG or PDF, at any size");
    for (QToolButton* button : {fit_, copy, save}) header_->addWidget(button);
    connect(fit_, &QToolButton::clicked, this, [this] { getView().resetZoom(); });
    connect(copy, &QToolButton::clicked, this, [this, copy] {
        copyImageToClipboard(this, makeViewExport(), kSlideSize);
        QToolTip::showText(copy->mapToGlobal(copy->rect().center()), "Copied", copy);
    });
    connect(save, &QToolButton::clicked, this, [this] {
        (new ImageDialog(this, makeViewExport(), getView().objectName(), kSlideSize))->open();
    });
}

void FigurePane::addControlStretch() {
    controls_->addStretch();
}

void FigurePane::addControl(const std::vector<const Figure*>& figures, QWidget* control) {
    controls_->addWidget(control, control->sizePolicy().horizontalPolicy() == QSizePolicy::Expanding ? 1 : 0);
    const auto syncWithScene = [this, figures, control] {
        control->setVisible(std::ranges::count(figures, &getView().getFigure()) != 0);
    };
    connect(views_, &QStackedLayout::currentChanged, control, syncWithScene);
    syncWithScene();
}

void FigurePane::syncWithView() {
    const Figure& figure = getView().getFigure();
    fit_->setEnabled(model_.getScene().getViewport(figure.getName()).isZoomed());
    const auto plane =
        figure.getWheelMode() == Figure::WheelMode::Scrolls ? getView().getPlane() : std::nullopt;
    const double page = plane ? plane->y.length / plane->y.unit : 0;
    scroll_->setVisible(plane && page < plane->y.extent);
    if (!plane) return;
    const QSignalBlocker blocker(scroll_);
    scroll_->setRange(0, int(std::ceil(plane->y.extent - page)));
    scroll_->setPageStep(int(page));
    scroll_->setValue(int(std::ceil(plane->y.first - 1e-3)));
}

}  // namespace launchscope::ui
