#include "desktop/application.h"

#include <QScreen>
#include <QStandardPaths>

#include "desktop/file_actions.h"
#include "desktop/launch_actions.h"
#include "desktop/settings.h"
#include "export/output_paths.h"
#include "files/kernel_loader.h"
#include "files/recording_file.h"
#include "panels/launch_panel.h"

namespace launchscope {
namespace {

/// Selects an element of the first result, so that the inspector shows an index formula at startup.
void selectExampleElement(ui::SceneModel& model) {
    const auto select = [&model] {
        const LaunchResult& result = model.getScene().result;
        if (result.trace && result.findings.empty())
            model.select(ui::ElementSelection{result.trace->output, 300});
    };
    QObject::connect(&model, &ui::SceneModel::resultChanged, &model, select, Qt::SingleShotConnection);
}

}  // namespace

Application::Application(const Request& initialRequest, const std::filesystem::path& file,
                         const std::string& via, const SourceChoices& sources)
    : document_(getWindow(),
                QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"),
      lessons_(getWindow()) {
    setInputPaths(getWindow(), "profile", {initialRequest.profilePath});
    addFileActions(getWindow(), document_);
    addLessonMenu(getWindow(), lessons_);
    document_.setLessonOpener([this](const QString& path) { lessons_.open(loadLesson(path.toStdString())); });
    addUndoActions(getWindow());
    addCopyAsCommand(getWindow(), [this] { return document_.getPath(); });
    const QSize screen = getWindow().screen()->availableSize();
    getWindow().resize(QSize(1600, 900).boundedTo(screen));
    if (screen.width() <= 1600 || screen.height() < 960) getWindow().setWindowState(Qt::WindowMaximized);
    const Request launch = restoreSettings(settings_, getWindow(), initialRequest);
    getWindow().show();
    getWindow().getLaunchPanel().lastRemoteCommand = settings_.value("via").toString();
    if (!via.empty()) getWindow().getLaunchPanel().setRemoteCommand(QString::fromStdString(via));
    startFirstRun(launch, file, sources);
    QTimer::singleShot(0, &document_, &Document::offerRecovery);
}

void Application::startFirstRun(const Request& launch, const std::filesystem::path& file,
                                const SourceChoices& sources) {
    if (!isRecordingFile(file)) getWindow().setRequest(launch);
    if (isLessonFile(file)) return lessons_.open(loadLesson(file));
    if (!file.empty()) document_.open(QString::fromStdString(file.string()), sources);
    if (!isRecordingFile(file)) return selectExampleElement(getWindow().getModel());
    // If the recording failed to open, run the default launch so that the window is not empty.
    if (!getWindow().getModel().getScene().result.finished) getWindow().setRequest(launch);
}

void Application::storeSettings() {
    updateSettingsFile(settings_.fileName(), [this](QSettings& settings) {
        saveSettings(settings, getWindow());
        settings.setValue("via", getWindow().getLaunchPanel().lastRemoteCommand);
    });
}

}  // namespace launchscope
