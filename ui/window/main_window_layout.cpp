// MainWindow's pane visibility, layout and theme.

#include <QApplication>
#include <QDataStream>
#include <QScreen>
#include <QSplitter>
#include <QTabBar>

#include "editor/source_pane.h"
#include "panels/figure_pane.h"
#include "views/catalogue.h"
#include "views/warp/warp_focus.h"
#include "window/main_window.h"
#include "window/status_banner.h"

namespace launchscope::ui {
namespace {

/// In presentation mode, the font size is proportional to the screen height.
constexpr int kPresentingPixels = 18;
constexpr int kPresentingScreenHeight = 720;

/// The minimum widths of the launch panel and of the tabbed views, in ems.
constexpr int kControlsEms = 15;
constexpr int kViewsEms = 44;

}  // namespace

void MainWindow::resetSplitterSizes() {
    columnsDragged_ = false;
    updateColumnWidths();
    setSplitterRatios(*maps_, {69, 31});
    setSplitterRatios(*rows_, isUserFile_ ? QList{57, 43} : QList{47, 53});
    setSplitterRatios(*inspector_, isUserFile_ ? QList{35, 65} : QList{50, 50});
}

/// Makes the source pane wide enough to avoid wrapping, within the minimum widths of the other columns.
void MainWindow::updateColumnWidths() {
    if (columnsDragged_) return;
    const int em = model_.getScene().theme.fontPixels;
    const int availableWidth = width() - 24;  // Less the margins and the handles.
    const auto getPercentOfWidth = [availableWidth](int percentage) {
        return availableWidth * percentage / 100;
    };
    const int controls =
        std::clamp(kControlsEms * em, getPercentOfWidth(isUserFile_ ? 20 : 17), getPercentOfWidth(21));
    const int preferredWidth =
        std::max(source_->getUnwrappedWidth(), isUserFile_ ? getPercentOfWidth(37) : 0);
    const int source =
        std::max(getPercentOfWidth(24), std::min(preferredWidth, availableWidth - controls - kViewsEms * em));
    setSplitterRatios(*columns_, {controls, availableWidth - controls - source, source});
}

void MainWindow::showSingleView(const std::string& view) {
    singleView_ = view;
    showTab(view);
    updatePaneVisibility();
}

void MainWindow::showTab(const std::string& view) {
    const std::vector<const Figure*> tabs = getTabFigures();
    const auto tab = std::ranges::find(tabs, findFigure(view));
    if (tab != tabs.end()) tabs_->findChild<QTabBar*>()->setCurrentIndex(int(tab - tabs.begin()));
}

std::string MainWindow::getActiveView() const {
    std::string name = "index";
    int shown = 0;
    for (const FigureView* view : findChildren<FigureView*>()) {
        if (!view->isVisibleTo(this)) continue;
        if (view == focusWidget() || view->parentWidget()->isAncestorOf(focusWidget()))
            return view->getFigure().getName();
        if (++shown == 1) name = view->getFigure().getName();
    }
    return shown == 1 ? name : "index";
}

void MainWindow::setResultsHidden(bool hidden) {
    if (std::exchange(areResultsHidden_, hidden) == hidden) return;
    // Comments could reveal the answer to a lesson's question.
    source_->hideComments(hidden);
    updatePaneVisibility();
    if (model_.getScene().result.request == getRequest()) showSource();
}

void MainWindow::showSource() {
    LaunchResult shown = model_.getScene().result;
    if (areResultsHidden_) {
        shown.findings.clear();
        shown.accesses.clear();
        shown.branches.clear();
    }
    source_->showResult(shown);
}

void MainWindow::updatePaneVisibility() {
    const bool all = singleView_.empty();
    const bool index = singleView_ == "index";
    const bool threads = singleView_ == "threads";
    maps_->widget(0)->setVisible(!threads);
    maps_->widget(1)->setVisible(!index);
    maps_->setVisible(all || index || threads);
    tabs_->setVisible(!index && !threads);
    rows_->setVisible(!areResultsHidden_);
    const bool isSingleViewMode = !all && !areControlsShown_;
    using enum StatusBanner::VisibilityPolicy;
    status_->setVisibilityPolicy(areResultsHidden_ ? Never : isSingleViewMode ? UnlessCorrect : Always);
    tabs_->showTabs(!isSingleViewMode);
    columns_->widget(0)->setVisible(!areResultsHidden_ && !isSingleViewMode);
    updateInspectorVisibility();
    updateCurrentLine();
}

/// Beside a lesson's single view, the source pane is wide enough to avoid wrapping, and the findings and
/// selection are hidden unless they relate to that view.
void MainWindow::updateInspectorVisibility() {
    const Scene& scene = model_.getScene();
    const bool isSingleViewMode = areResultsHidden_ || (!singleView_.empty() && !areControlsShown_);
    const bool mapped = singleView_ == "index" || singleView_ == "threads" || singleView_ == "table";
    const bool isNeeded =
        !isSingleViewMode ||
        (mapped && (scene.state.selection != Selection() || !scene.result.findings.empty()));
    inspector_->widget(0)->setVisible(isNeeded && !areResultsHidden_);
    inspector_->widget(0)->setMaximumHeight(isSingleViewMode ? height() * 2 / 5 : QWIDGETSIZE_MAX);
    inspector_->setMinimumWidth(isSingleViewMode ? std::min(source_->getUnwrappedWidth(), width() * 45 / 100)
                                                 : 0);
}

void MainWindow::updateCurrentLine() {
    const Scene& scene = model_.getScene();
    const FigureView& view = tabs_->getView();
    if (scene.state.selectedCall && view.getFigure().getName() == "program") {
        const SourceLine location = scene.result.program->calls[*scene.state.selectedCall].location;
        return source_->setCurrentLine(location.file == 0 && scene.resultIsCurrent ? location.line : 0);
    }
    const auto* figure = dynamic_cast<const LogFigure*>(&view.getFigure());
    const bool shown = figure && view.isVisibleTo(this) && scene.resultIsCurrent &&
                       isKernelInFirstSource(scene.result) && figure->getPlaceholderText(scene).isEmpty();
    source_->setCurrentLine(shown ? figure->getLine(scene) : 0);
}

int MainWindow::getNormalFontPixels() const {
    return normalFontPixels_.value_or(model_.getScene().theme.fontPixels);
}

void MainWindow::resizeEvent(QResizeEvent*) {
    updateColumnWidths();
    updateInspectorVisibility();
}

void MainWindow::setPresentationMode(bool presenting) {
    Theme theme = model_.getScene().theme;
    if (presenting && !normalFontPixels_) {
        normalFontPixels_ = theme.fontPixels;
        const int screenHeight = std::min(screen()->size().height(), screen()->size().width() * 9 / 16);
        theme.fontPixels = std::max({theme.fontPixels, kPresentingPixels,
                                     kPresentingPixels * screenHeight / kPresentingScreenHeight});
    } else if (!presenting && normalFontPixels_) {
        theme.fontPixels = *normalFontPixels_;
        normalFontPixels_.reset();
    }
    setTheme(theme);
    updatePaneVisibility();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::setTheme(const Theme& theme) {
    Scene scene = model_.getScene();
    const bool recoloured = scene.theme.surface != theme.surface;
    scene.theme = theme;
    model_.replace(std::move(scene));
    if (recoloured) {
        QApplication::setPalette(theme.makePalette());
        setPalette(theme.makePalette());
    }
    setStyleSheet(theme.makeStyleSheet());
    source_->applyTheme();
    updateColumnWidths();
}

QByteArray MainWindow::saveLayout() const {
    QByteArray layout;
    QDataStream stream(&layout, QIODevice::WriteOnly);
    stream << saveGeometry();
    for (const QSplitter* splitter : findChildren<QSplitter*>()) stream << splitter->saveState();
    stream << columnsDragged_;
    return layout;
}

void MainWindow::restoreLayout(const QByteArray& layout) {
    QDataStream stream(layout);
    QByteArray part;
    stream >> part;
    if (!restoreGeometry(part)) return;
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, false));
    for (QSplitter* splitter : findChildren<QSplitter*>()) {
        stream >> part;
        splitter->restoreState(part);
    }
    columnsDragged_ = true;  // A saved layout without this flag keeps its column widths.
    if (!stream.atEnd()) stream >> columnsDragged_;
    updateColumnWidths();
}

}  // namespace launchscope::ui
