#pragma once

#include <QMessageBox>

#include "export/saved_file.h"

namespace launchscope {

/// Shows `text` as plain text, never as HTML, and returns the clicked button.
int showMessageBox(QWidget& parent, const QString& text, QMessageBox::StandardButtons buttons);

/// Calls `work`. If it throws InputError, shows the message in a dialog and returns false.
bool runWithErrorDialog(QWidget& parent, const std::function<void()>& work);

/// Returns the chosen path, or an empty one on cancel. The default extension is that of `suggestedName`.
QString askForSavePath(QWidget& parent, const QString& title, const QString& suggestedName,
                       const QString& filter, const QString& directory = {});

/// Calls saveFile() off the UI thread, unless `path` is empty. Errors are shown in a dialog.
void saveInBackground(QWidget& parent, const QString& path, const std::function<void(const Sink&)>& write);

}  // namespace launchscope
