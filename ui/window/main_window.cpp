#include "window/main_window.h"

#include <QVBoxLayout>

#include "editor/boundary_size_list.h"
#include "editor/file_panel.h"
#include "editor/program_panel.h"
#include "editor/source_pane.h"
#include "panels/figure_controls.h"
#include "panels/figure_pane.h"
#include "panels/inspector.h"
#include "panels/launch_panel.h"
#include "panels/lesson_bar.h"
#include "panels/play_control.h"
#include "panels/program_controls.h"
#include "panels/sweep_control.h"
#include "panels/warp_controls.h"
#include "views/blocks/block_figure.h"
#include "views/catalogue.h"
#include "views/index/index_figure.h"
#include "views/occupancy/occupancy_figure.h"
#include "views/program/program_figure.h"
#include "views/sweep/sweep_figure.h"
#include "views/threads/thread_figure.h"
#include "views/timeline/stream_figure.h"
#include "views/timing/timing_figure.h"
#include "views/warp/warp_figures.h"
#include "window/menus.h"
#include "window/status_banner.h"

namespace launchscope::ui {

MainWindow::MainWindow(std::vector<WorkloadInfo> workloads)
    : source_(new SourcePane(model_.getScene().theme)),
      file_(new FilePanel(callbacks_)),
      program_(new ProgramPanel(callbacks_)),
      boundarySizes_(new BoundarySizeList),
      launch_(new LaunchPanel(std::move(workloads), program_, file_->getKernelComboBox(),
                              {boundarySizes_, file_})),
      status_(new StatusBanner),
      lesson_(new LessonBar) {
    setWindowTitle("launchscope");
    setPalette(model_.getScene().theme.makePalette());
    setStyleSheet(model_.getScene().theme.makeStyleSheet());
    auto* inspector = new Inspector(model_, source_);
    inspector_ = inspector;
    columns_ = new QSplitter;
    columns_->addWidget(makeScrollingCard(launch_));
    columns_->addWidget(makeCentre());
    columns_->addWidget(inspector);
    columns_->setContentsMargins(6, 0, 6, 6);
    setCentralWidget(columns_);
    connect(columns_, &QSplitter::splitterMoved, this, [this] { columnsDragged_ = true; });
    resetSplitterSizes();
    showKernelControls(getRequest());
    connectSource();
    connectProgram();
    addMenus(*this);

    progressDelayTimer_.setSingleShot(true);
    progressDelayTimer_.setInterval(250);
    connect(&progressDelayTimer_, &QTimer::timeout, this, &MainWindow::showBusyState);
    connect(launch_, &LaunchPanel::requested, this, &MainWindow::beginRun);
    connect(launch_, &LaunchPanel::rejected, this, &MainWindow::showProblem);
    connect(inspector, &Inspector::fixChosen, this, &MainWindow::loadLaunch);
    connect(&model_, &SceneModel::launchChosen, this, &MainWindow::loadLaunch);
    connect(&model_, &SceneModel::changed, inspector, [this] { updateInspectorVisibility(); });
    connect(lesson_, &LessonBar::controlsChosen, this, [this](bool shown) {
        areControlsShown_ = shown;
        updatePaneVisibility();
    });
    connect(status_, &StatusBanner::cancelChosen, this, &MainWindow::cancelRequested);
    connect(status_, &StatusBanner::rerunChosen, this, &MainWindow::rerun);
}

/// Deletes the panes first, because they refer to model_, which is destroyed before child widgets.
MainWindow::~MainWindow() {
    launch_->disconnect(this);
    file_->disconnect(this);
    program_->disconnect(this);
    delete takeCentralWidget();
}

FigurePane* MainWindow::makeTabs() {
    auto* sweep = new SweepControl(model_);
    connect(sweep, &SweepControl::chosen, this, &MainWindow::beginSweep);
    connect(sweep, &SweepControl::rejected, this, &MainWindow::showProblem);
    auto* tabs = new FigurePane(model_, getTabFigures());
    for (const FigureView* view : tabs->findChildren<FigureView*>())
        connect(view, &FigureView::painted, tabs, [this] { updateCurrentLine(); }, Qt::QueuedConnection);
    tabs->addControl({&getTimingFigure()}, makeLogTimeCheckBox(model_));
    tabs->addControl({&getStreamFigure()}, makeGroupComboBox(model_));
    tabs->addControl({&getBlockFigure()}, new PlayControl(model_));
    tabs->addControl({&getSweepFigure()}, sweep);
    tabs->addControl({&getOccupancyFigure()}, makeArchitectureComboBox(model_));
    tabs->addControl({&getWarpFigure()}, makeWarpControl(model_));
    tabs->addControl({&getStepsFigure()}, makeStepControl(model_));
    tabs->addControl({&getProgramFigure()}, new ProgramControls(model_));
    tabs->addControlStretch();
    tabs->addControl({&getTimingFigure(), &getStreamFigure(), &getBlockFigure(), &getSweepFigure()},
                     makeBaselineCheckBox(model_));
    return tabs;
}

QWidget* MainWindow::makeCentre() {
    auto* index = new FigurePane(model_, {&getIndexFigure()});
    index->addControl({&getIndexFigure()}, makeBufferComboBox(model_));
    index->addControl({&getIndexFigure()}, makeColourComboBox(model_));
    connect(&index->getView(), &FigureView::painted, this, &MainWindow::indexMapPainted);
    maps_ = new QSplitter;
    maps_->addWidget(index);
    maps_->addWidget(new FigurePane(model_, {&getThreadFigure()}));

    tabs_ = makeTabs();
    connect(tabs_, &FigurePane::maximizeToggled, maps_, [this] { maps_->setHidden(!maps_->isHidden()); });
    rows_ = new QSplitter(Qt::Vertical);
    rows_->addWidget(maps_);
    rows_->addWidget(tabs_);

    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->setSpacing(6);  // As wide as the splitters' handles.
    column->addWidget(lesson_);
    lesson_->hide();
    column->addWidget(status_);
    column->addWidget(rows_, 1);
    return centre;
}

const Request& MainWindow::getRequest() const {
    return launch_->getRequest();
}

void MainWindow::setRequest(const Request& request) {
    launch_->setRequest(request);
}

void MainWindow::showRecording(const LaunchResult& result, const TimelineCache& prepared,
                               const Sweep* sweep) {
    Request launch = result.request;
    launch.backend = getRequest().backend;  // Later runs use the current device, not the recorded one.
    launch.device = getRequest().device;
    launch.profile = getRequest().profile;
    const ProgramOptions recorded = launch.program.value_or(ProgramOptions());
    setProgramSettings({.arguments = recorded.arguments,
                        .standardInput = recorded.standardInput,
                        .timeoutSeconds = recorded.timeoutSeconds,
                        .recordedSources = recorded.otherSources});
    isOpeningRecording_ = true;
    setRequest(launch);
    isOpeningRecording_ = false;
    showResult(result, &prepared);
    if (sweep != nullptr) showSweep(*sweep);
}

void MainWindow::showMachine(const Machine& machine) {
    launch_->showMachine(machine);
}

void MainWindow::showProgress(const QString& phase, double fraction) {
    status_->showProgress(phase, fraction);
}

void MainWindow::beginSweep(SweepPlan plan) {
    if (getRequest().program) return showProblem("A sweep needs kernel mode.");
    plan.request = getRequest();
    if (running_) {
        pendingSweep_ = std::move(plan);
        return;
    }
    sweeping_ = true;
    if (!isResultPending_) status_->showVerdict(model_.getScene().result);
    model_.showSweep({.plan = plan, .base = model_.getScene().timed});
    status_->showProgress("Sweeping", 0);
    status_->setBusy(true);
    emit sweepRequested(plan);
}

void MainWindow::showSweep(const Sweep& sweep) {
    sweeping_ = !sweep.finished;
    model_.showSweep(sweep);
    status_->setBusy(sweeping_);
}

void MainWindow::abortSweep(const std::string& reason) {
    Sweep sweep = *model_.getScene().sweep;
    sweep.finished = true;
    sweep.note = reason + " " + sweep.note;
    showSweep(sweep);
}

void MainWindow::showProblem(const QString& reason) {
    status_->showMessage(reason, LabelStyle::Error);
}

void MainWindow::markRunPending() {
    if (sweeping_) abortSweep("The sweep stopped early, because another launch started.");
    pendingSweep_.reset();
    running_ = true;
    hasSourceErrors_ = false;
    launchDetailsTimer_.stop();
    // Continuous slider movement must not postpone the notice that the result is outdated.
    if (!isResultPending_ || !progressDelayTimer_.isActive()) progressDelayTimer_.start();
    isResultPending_ = true;
    status_->showProgress("Starting", 0);
}

void MainWindow::beginRun(const Request& request) {
    showKernelControls(request);
    markRunPending();
    emit requested(request);
}

void MainWindow::showBusyState() {
    status_->setBusy(true);
    if (!isResultPending_) return;
    status_->showMessage("Running…", LabelStyle::Strong);
    model_.markOutdated();
}

void MainWindow::showResult(const LaunchResult& snapshot, const TimelineCache* prepared) {
    isResultPending_ = false;
    const LaunchResult shown = applySelectedLaunch(snapshot);
    model_.show(shown, shown.launchIndex == snapshot.launchIndex ? prepared : nullptr);
    launch_->showResult(shown);
    file_->showResult(shown);
    program_->showResult(shown);
    showSource();
    status_->showVerdict(shown);
    if (!shown.finished) return;
    endRun();
    if (auto plan = std::exchange(pendingSweep_, {})) beginSweep(std::move(*plan));
}

void MainWindow::showFailure(const QString& reason) {
    if (sweeping_) return abortSweep(reason.toStdString());
    if (retryWithDefaultLaunch()) return;
    status_->showMessage(reason, LabelStyle::Error);
    if (getRequest().program)
        status_->offerAlternatives(!hasSourceErrors_ && reason.contains("--no-sandbox"));
    abortRun(reason.toStdString());
}

void MainWindow::showCancelled() {
    if (sweeping_) return abortSweep("The sweep was cancelled.");
    if (isResultPending_ || getRequest().program) status_->showMessage("Cancelled", LabelStyle::Warning);
    abortRun("The run was cancelled.");
}

void MainWindow::endRun() {
    running_ = false;
    progressDelayTimer_.stop();
    status_->setBusy(false);
}

void MainWindow::abortRun(const std::string& whyNoTimes) {
    endRun();
    if (LaunchResult last = model_.getScene().result; (last.trace || last.program) && !last.finished) {
        last.finished = true;
        if (!last.gpuTimingStatus.isUnavailable() && !(last.streams && last.timings.gpuTotal))
            last.gpuTimingStatus = {NoGpuTimesReason::Other, whyNoTimes};
        // `last` may belong to an earlier launch, so it must not be announced as a new result.
        Scene scene = model_.getScene();
        scene.show(std::move(last));
        model_.replace(std::move(scene));
        if (!isResultPending_) emit model_.resultChanged();
    }
    if (isResultPending_) model_.markOutdated();
}

}  // namespace launchscope::ui
