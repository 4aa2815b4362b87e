// MainWindow's handling of a whole program.

#include <QMessageBox>
#include <QTabBar>

#include "editor/program_panel.h"
#include "metrics/program_summary.h"
#include "panels/figure_pane.h"
#include "panels/launch_panel.h"
#include "support/error.h"
#include "views/catalogue.h"
#include "window/main_window.h"
#include "window/status_banner.h"

namespace launchscope::ui {
namespace {

/// Longer than a step of the play control, so that playing starts no request.
constexpr int kLaunchDetailsDelayMs = 900;

}  // namespace

void MainWindow::connectProgram() {
    launchDetailsTimer_.setSingleShot(true);
    launchDetailsTimer_.setInterval(kLaunchDetailsDelayMs);
    connect(&launchDetailsTimer_, &QTimer::timeout, this, [this] {
        flushEdits();
        if (!running_) setRequest(getRequest());
    });
    connect(program_, &ProgramPanel::modeChosen, this, &MainWindow::setProgramMode);
    connect(status_, &StatusBanner::kernelModeChosen, this, [this] { setProgramMode(false); });
    connect(status_, &StatusBanner::noSandboxChosen, this, &MainWindow::confirmNoSandbox);
    connect(&model_, &SceneModel::callSelected, this, &MainWindow::showCall);
    showProgramTabs(false);
}

const ProgramSettings& MainWindow::getProgramSettings() const {
    return program_->getSettings();
}

void MainWindow::setProgramSettings(ProgramSettings settings) {
    program_->setSettings(std::move(settings));
}

void MainWindow::applyProgramSettings(Request& request) const {
    const ProgramSettings& settings = getProgramSettings();
    ProgramOptions program = request.program.value_or(ProgramOptions());
    program.standardInput = settings.standardInput;
    program.isSandboxDisabled = settings.isSandboxDisabled;
    program.timeoutSeconds = settings.timeoutSeconds;
    if (settings.recordedSources) {
        program.otherSources = *settings.recordedSources;
        program.arguments = settings.arguments;
    } else {
        callbacks_.readProgramFiles(program, *request.file, settings);
    }
    request.program = std::move(program);
}

void MainWindow::setProgramMode(bool isProgram) try {
    flushEdits();
    const Request& current = getRequest();
    if (!current.file || (!isProgram && !current.program)) return;
    // The launch settings of one mode have no meaning in the other.
    Request request{.file = current.file,
                    .program = isProgram ? current.program : std::nullopt,
                    .backend = current.backend,
                    .device = current.device,
                    .profile = current.profile};
    request.file->kernel.clear();
    request.file->arguments.clear();
    request.file->sharedBytes.reset();
    if (isProgram) {
        applyProgramSettings(request);
        request.program->selectedLaunch.reset();
    }
    setRequest(request);
} catch (const InputError& error) {
    program_->showRequest(getRequest());
    showProblem(error.what());
}

void MainWindow::rerun() {
    flushEdits();
    if (getRequest().program) return reloadAndRun(getRequest());
    setRequest(getRequest());
}

/// The program view replaces the stream timeline, and a sweep needs kernel mode.
void MainWindow::showProgramTabs(bool isProgram) {
    auto* tabBar = tabs_->findChild<QTabBar*>();
    const std::vector<const Figure*> figures = getTabFigures();
    if (!isProgram && &tabs_->getView().getFigure() == findFigure("program")) tabBar->setCurrentIndex(0);
    for (size_t index = 0; index < figures.size(); ++index) {
        const std::string name = figures[index]->getName();
        if (name == "program") tabBar->setTabVisible(int(index), isProgram);
        if (name == "streams" || name == "sweep") tabBar->setTabVisible(int(index), !isProgram);
    }
    if (isProgram) showTab("program");
}

void MainWindow::showCall(uint32_t call) {
    flushEdits();
    const LaunchResult shown = model_.getScene().result;
    const std::optional<uint32_t> index = shown.program->calls.at(call).launch;
    if (!index || !getRequest().program) return;
    const bool isCurrent = !isResultPending_ && model_.getScene().resultIsCurrent;
    if (isCurrent && index == shown.launchIndex && !shown.isWhatIf) return;
    launch_->setSelectedLaunch(*index);
    const ProgramLaunch& launch = shown.program->launches[*index];
    // A request would run a recorded program, or restart one that is running.
    const bool needsRun = !launch.result && shown.program->calls[call].error.empty() &&
                          shown.recordedOn.empty() && shown.program->finished;
    if (!isCurrent || needsRun) return setRequest(getRequest());
    if (running_ && shown.program->finished) emit cancelRequested();  // It is timing the previous launch.
    LaunchResult selected = selectStoredLaunch(shown, *index);
    selected.finished = !running_;
    showResult(selected);
    launchDetailsTimer_.stop();
    if (selected.invocation && selected.request.timing && selected.recordedOn.empty() &&
        shown.program->finished)
        launchDetailsTimer_.start();
}

/// The user can select another launch while the snapshots of a running program arrive.
LaunchResult MainWindow::applySelectedLaunch(const LaunchResult& snapshot) const {
    if (!snapshot.program || !getRequest().program || snapshot.isWhatIf) return snapshot;
    const std::optional<uint64_t> index = getRequest().program->selectedLaunch;
    if (!index || index == snapshot.launchIndex || *index >= snapshot.program->launches.size())
        return snapshot;
    LaunchResult selected = selectStoredLaunch(snapshot, *index);
    selected.finished = snapshot.finished;
    return selected;
}

/// After an edit, the program may have too few launches for the selected index.
bool MainWindow::retryWithDefaultLaunch() {
    const Request& request = getRequest();
    if (hasSourceErrors_ || !request.program || request.program->selectedLaunch.value_or(0) == 0)
        return false;
    const LaunchResult& shown = model_.getScene().result;
    if (shown.program && shown.request.file == request.file &&
        shown.launchIndex == request.program->selectedLaunch)
        return false;
    launch_->setSelectedLaunch(std::nullopt);
    setRequest(getRequest());
    return true;
}

void MainWindow::confirmNoSandbox() {
    auto* box =
        new QMessageBox(QMessageBox::Warning, "launchscope",
                        "Without a sandbox, this program can read, change and send all of your files. "
                        "Run it only if you trust its author.\n\nRun it without a sandbox?",
                        QMessageBox::Yes | QMessageBox::No, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::No);
    connect(box, &QMessageBox::finished, this, [this](int answer) {
        if (answer != QMessageBox::Yes) return;
        ProgramSettings settings = getProgramSettings();
        settings.isSandboxDisabled = true;
        setProgramSettings(std::move(settings));
        setProgramMode(true);
    });
    box->open();
}

}  // namespace launchscope::ui
