#pragma once

#include <QMainWindow>
#include <QTimer>

#include "data/workload_info.h"
#include "editor/file_callbacks.h"
#include "scene/scene_model.h"

class QSplitter;

namespace launchscope::ui {

class FigurePane;
class FilePanel;
class LaunchPanel;
class LessonBar;
class ProgramPanel;
class SourcePane;
class StatusBanner;
class BoundarySizeList;

/// Connects the panes to one scene. It runs no kernels: it emits requests, and receives the outcome of the
/// latest one.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(std::vector<WorkloadInfo> workloads);
    ~MainWindow() override;

    SceneModel& getModel() { return model_; }
    const Request& getRequest() const;
    /// Sets the controls as the user would, and so emits `requested`.
    void setRequest(const Request& request);

    /// Like setRequest, but keeps the user's current source text.
    void loadLaunch(const Request& chosen);

    /// Reads a program's files again, and repeats the request.
    void rerun();

    const ProgramSettings& getProgramSettings() const;
    /// Does not start a run.
    void setProgramSettings(ProgramSettings settings);
    /// Sets the program of `request`, which must have a file, from getProgramSettings(). Throws InputError.
    void applyProgramSettings(Request& request) const;
    /// Runs the user's file as a whole program, or in kernel mode.
    void setProgramMode(bool isProgram);

    /// Starts a sweep of the current request, after any run in progress has finished.
    void beginSweep(SweepPlan plan);

    /// Shows a recorded run and sets the controls to its launch. `requested` is emitted while
    /// isOpeningRecording() is true, and must not start a run.
    void showRecording(const LaunchResult& result, const TimelineCache& prepared, const Sweep* sweep);
    bool isOpeningRecording() const { return isOpeningRecording_; }

    LaunchPanel& getLaunchPanel() { return *launch_; }
    LessonBar& getLessonBar() { return *lesson_; }
    /// Shows only `view`. An empty name restores all views.
    void showSingleView(const std::string& view);
    /// Brings a view to the front, if it is one of the tabs.
    void showTab(const std::string& view);
    /// Returns the name of the focused view, or else of the only visible view, or else "index".
    std::string getActiveView() const;
    /// Hides or shows everything that reveals the result. The kernel's source stays visible.
    void setResultsHidden(bool hidden);
    /// Switches to or from full screen with a large font.
    void setPresentationMode(bool presenting);
    /// Returns the font size outside presentation mode.
    int getNormalFontPixels() const;
    void setTheme(const Theme& theme);
    QByteArray saveLayout() const;
    void restoreLayout(const QByteArray& layout);

    /// Returns true if the source may be replaced. Prompts the user if it has unsaved edits.
    bool confirmDiscardSource() { return callbacks_.confirmDiscardChanges(); }
    void setFileCallbacks(FileCallbacks callbacks) { callbacks_ = std::move(callbacks); }
    /// Applies source edits that are waiting for the debounce timer to the request.
    void flushEdits();
    /// Returns the request, with a built-in kernel converted to a user's file.
    Request getRequestAsUserFile() const;

    void showProblem(const QString& reason);
    void showSourceErrors(const std::vector<Diagnostic>& diagnostics,
                          const std::vector<std::string>& kernels);
    void showBoundarySizeResult(const LaunchResult& result);
    void showMachine(const Machine& machine);
    void showProgress(const QString& phase, double fraction);
    void showResult(const LaunchResult& snapshot, const TimelineCache* prepared = nullptr);
    void showSweep(const Sweep& sweep);
    /// showFailure and showCancelled end the run and keep the last result visible.
    void showFailure(const QString& reason);
    void showCancelled();

signals:
    void requested(const launchscope::Request& request);
    void sweepRequested(const launchscope::SweepPlan& plan);
    void boundarySizesRequested(const launchscope::Request& request);
    void cancelRequested();
    void indexMapPainted();

private:
    QWidget* makeCentre();
    FigurePane* makeTabs();
    void abortSweep(const std::string& reason);
    void closeEvent(QCloseEvent* event) override;
    void connectSource();
    void connectProgram();
    /// Reads the headers and the program's files of `request`, and then runs it.
    void reloadAndRun(Request request);
    void showProgramTabs(bool isProgram);
    void showCall(uint32_t call);
    void confirmNoSandbox();
    /// Returns true if it started another run in place of reporting the failure.
    bool retryWithDefaultLaunch();
    LaunchResult applySelectedLaunch(const LaunchResult& snapshot) const;
    void editSource(const std::string& text);
    void showKernelControls(const Request& request);
    void resetSplitterSizes();
    void updateColumnWidths();
    void updatePaneVisibility();
    void updateInspectorVisibility();
    void showSource();
    void updateCurrentLine();
    void resizeEvent(QResizeEvent* event) override;
    void markRunPending();
    void beginRun(const Request& request);
    void showBusyState();
    void endRun();
    void abortRun(const std::string& whyNoTimes);

    SceneModel model_;
    FileCallbacks callbacks_;
    SourcePane* source_;
    FilePanel* file_;
    ProgramPanel* program_;
    BoundarySizeList* boundarySizes_;
    LaunchPanel* launch_;
    StatusBanner* status_;
    LessonBar* lesson_;
    QTimer progressDelayTimer_;  ///< Delays the progress bar, so that it does not flash for a short run.
    QTimer launchDetailsTimer_;  ///< Delays the request for the times and registers of a stored launch.
    QSplitter* columns_ = nullptr;
    QSplitter* inspector_ = nullptr;
    FigurePane* tabs_ = nullptr;
    QSplitter* maps_ = nullptr;
    QSplitter* rows_ = nullptr;
    std::string singleView_;
    bool areResultsHidden_ = false;
    bool areControlsShown_ = false;        ///< Shows the controls beside singleView_.
    std::optional<int> normalFontPixels_;  ///< In presentation mode, the font size to restore.
    bool columnsDragged_ = false;  ///< If false, the column widths depend on the window and font sizes.
    bool isUserFile_ = false;
    bool isProgram_ = false;
    bool hasSourceErrors_ = false;  ///< The latest request did not compile.
    bool running_ = false;
    bool sweeping_ = false;
    bool isOpeningRecording_ = false;
    /// A sweep that starts when the current run ends. Starting it earlier would cancel the run.
    std::optional<SweepPlan> pendingSweep_;
    bool isResultPending_ = false;  ///< No result has arrived for the latest request.
};

}  // namespace launchscope::ui
