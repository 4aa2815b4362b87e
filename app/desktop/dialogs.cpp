#include "desktop/dialogs.h"

#include <QFileDialog>

#include "export/output_paths.h"
#include "graphics/background_task.h"
#include "support/error.h"

namespace launchscope {

int showMessageBox(QWidget& parent, const QString& text, QMessageBox::StandardButtons buttons) {
    QMessageBox box(QMessageBox::NoIcon, "launchscope", text, buttons, &parent);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

bool runWithErrorDialog(QWidget& parent, const std::function<void()>& work) try {
    work();
    return true;
} catch (const InputError& error) {
    showMessageBox(parent, error.what(), QMessageBox::Ok);
    return false;
}

QString askForSavePath(QWidget& parent, const QString& title, const QString& suggestedName,
                       const QString& filter, const QString& directory) {
    QFileDialog dialog(&parent, title, directory, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestedName).suffix());
    dialog.selectFile(suggestedName);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void saveInBackground(QWidget& parent, const QString& path, const std::function<void(const Sink&)>& write) {
    if (path.isEmpty()) return;
    const auto save = [&](const std::stop_token& stop) {
        saveFile(path.toStdString(), [&](const Sink& sink) {
            write([&](std::string_view text) {
                throwIfStopped(stop);
                sink(text);
            });
        });
    };
    runWithErrorDialog(parent, [&] {
        checkOutputPaths({path.toStdString()}, getInputPaths(parent));
        ui::runInBackground(&parent, "Saving " + QFileInfo(path).fileName() + "…", save);
    });
}

}  // namespace launchscope
