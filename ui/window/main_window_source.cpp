// MainWindow's handling of a user's source file.

#include <QCloseEvent>

#include "editor/boundary_size_list.h"
#include "editor/file_panel.h"
#include "editor/program_panel.h"
#include "editor/source_pane.h"
#include "editor/user_kernel.h"
#include "panels/launch_panel.h"
#include "support/error.h"
#include "window/main_window.h"

namespace launchscope::ui {

void MainWindow::connectSource() {
    connect(source_, &SourcePane::edited, this, &MainWindow::editSource);
    connect(source_, &SourcePane::rejected, this, &MainWindow::showProblem);
    connect(file_, &FilePanel::rejected, this, &MainWindow::showProblem);
    connect(file_, &FilePanel::chosen, this, &MainWindow::loadLaunch);
    connect(file_, &FilePanel::includeDirectoriesChosen, this,
            [this](const std::vector<std::string>& directories) {
                flushEdits();
                Request edited = getRequestAsUserFile();
                edited.file->origin.includeDirectories = directories;
                reloadAndRun(edited);
            });
    connect(boundarySizes_, &BoundarySizeList::launchChosen, this, &MainWindow::loadLaunch);
    connect(boundarySizes_, &BoundarySizeList::started, this, [this] {
        markRunPending();
        emit boundarySizesRequested(getRequest());
    });
    connect(launch_, &LaunchPanel::workloadChosen, this, [this](const Request& chosen) {
        if (callbacks_.confirmDiscardChanges()) return setRequest(chosen);
        launch_->showRequest();
    });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(callbacks_.confirmDiscardChanges());
}

void MainWindow::flushEdits() {
    source_->flushEdits();
}

Request MainWindow::getRequestAsUserFile() const {
    return getRequest().file ? getRequest() : convertToUserKernel(model_.getScene().result);
}

void MainWindow::editSource(const std::string& text) {
    Request edited = getRequestAsUserFile();
    edited.file->text = text;
    reloadAndRun(edited);
}

void MainWindow::reloadAndRun(Request request) {
    if (request.file) callbacks_.readHeaders(*request.file);
    try {
        if (request.program) applyProgramSettings(request);
    } catch (const InputError& error) {
        // The request must still take the edited text, so it runs with the files that were last read.
        setRequest(request);
        emit cancelRequested();
        return showProblem(error.what());
    }
    setRequest(request);
}

/// A fix, a boundary size or a sweep point carries an older copy of the source, which must not undo later
/// edits.
void MainWindow::loadLaunch(const Request& chosen) {
    Request launch = chosen;
    flushEdits();
    const auto getFileName = [](const Request& candidate) {
        return candidate.file ? candidate.file->name : std::string();
    };
    if (getFileName(launch) != getFileName(getRequest()))
        return showProblem("That launch belongs to a different kernel.");
    if (launch.file) {
        launch.file->text = getRequest().file->text;
        launch.file->headers = getRequest().file->headers;
        launch.file->origin = getRequest().file->origin;
    }
    reloadAndRun(launch);  // The macros decide which headers are included.
}

void MainWindow::showKernelControls(const Request& request) {
    source_->showRequest(request);
    file_->showRequest(request);
    program_->showRequest(request);
    boundarySizes_->showRequest(request);
    if (std::exchange(isProgram_, request.program.has_value()) != isProgram_) showProgramTabs(isProgram_);
    if (std::exchange(isUserFile_, request.file.has_value()) != isUserFile_) resetSplitterSizes();
}

void MainWindow::showSourceErrors(const std::vector<Diagnostic>& diagnostics,
                                  const std::vector<std::string>& kernels) {
    hasSourceErrors_ = true;
    source_->showDiagnostics(diagnostics);
    file_->showKernels(kernels);
}

void MainWindow::showBoundarySizeResult(const LaunchResult& result) {
    boundarySizes_->addResult(result);
}

}  // namespace launchscope::ui
