// The part of a document that opens and saves recordings.

#include <QFileInfo>

#include "desktop/dialogs.h"
#include "desktop/document.h"
#include "export/output_paths.h"
#include "files/recording_file.h"
#include "graphics/background_task.h"
#include "graphics/text.h"
#include "window/main_window.h"

namespace launchscope {

void Document::openRecording(const QString& path) {
    runWithErrorDialog(window_, [&] {
        Recording recording;
        ui::TimelineCache digest;
        const auto read = [&](const std::stop_token& stop) {
            recording = loadRecording(path.toStdString());
            digest.prepare(recording.result);
            throwIfStopped(stop);
        };
        if (!ui::runInBackground(&window_, "Opening " + QFileInfo(path).fileName() + "…", read) ||
            !confirmDiscardChanges())
            return;
        path_.clear();
        originalBytes_.clear();
        isRecordedSource_ = true;
        const std::optional<KernelFile>& file = recording.result.request.file;
        savedText_ = file ? std::optional(file->text) : std::nullopt;
        window_.showRecording(recording.result, digest, recording.sweep.get());
        setInputPaths(window_, kRecordingKey, {path.toStdString()});
    });
}

void Document::saveRecording() {
    const ui::Scene& scene = window_.getModel().getScene();
    if (scene.result.kernel.name.empty() && !scene.result.program)
        return window_.showProblem("There is no run to save yet.");
    const Request& request = scene.result.request;
    const QString name =
        QFileInfo(ui::toQString(request.file ? request.file->name : request.workload)).baseName();
    const QString path = askForSavePath(window_, "Save recording", name + ".lscope", "Recordings (*.lscope)");
    // The run continues while the dialog is open, so its result is copied only now.
    const bool withSweep =
        scene.sweep && scene.sweep->finished && scene.sweep->base.kernel.source == scene.result.kernel.source;
    saveInBackground(
        window_, path,
        std::bind_front(writeRecording, Recording{scene.result, withSweep ? scene.sweep : nullptr}));
}

}  // namespace launchscope
