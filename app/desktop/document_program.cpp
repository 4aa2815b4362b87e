// The part of a document that chooses a program's standard input and keeps its output files.

#include <QFileDialog>

#include "desktop/dialogs.h"
#include "desktop/document.h"
#include "files/program_loader.h"
#include "graphics/text.h"
#include "window/main_window.h"

namespace launchscope {

ProgramFilePtr Document::chooseStandardInput() {
    const QString path = QFileDialog::getOpenFileName(&window_, "Choose the standard input", getDirectory());
    ProgramFilePtr input;
    if (!path.isEmpty()) runWithErrorDialog(window_, [&] { input = loadStandardInput(path.toStdString()); });
    return input;
}

void Document::keepOutputFiles(const ProgramRun& run) {
    const QString directory =
        QFileDialog::getExistingDirectory(&window_, "Keep the output files in", getDirectory());
    if (directory.isEmpty()) return;
    const auto existing = std::ranges::count_if(run.outputFiles, [&](const ProgramFilePtr& file) {
        return QFileInfo::exists(directory + '/' + ui::toQString(file->name));
    });
    if (existing != 0 && showMessageBox(window_,
                                        ui::formatQString("Replace {} in {}?", formatCount(existing, "file"),
                                                          directory.toStdString()),
                                        QMessageBox::Save | QMessageBox::Cancel) != QMessageBox::Save)
        return;
    runWithErrorDialog(window_,
                       [&] { saveOutputFiles(run, directory.toStdString(), getInputPaths(window_)); });
}

}  // namespace launchscope
