#pragma once

#include <QStringList>

#include "data/data_file.h"

class QWidget;

namespace launchscope {

namespace ui {
class MainWindow;
}

/// Adds the Data menu, which loads inputs and expected outputs, and saves the output.
void addDataMenu(ui::MainWindow& window);

/// Runs the launch on the files or directories in `paths`, sorted by name. A file named like output.raw or
/// expected.csv is the expected output. Errors are shown in the window.
void useDataFiles(ui::MainWindow& window, const QStringList& paths);

/// Reads a data file off the UI thread, and applies detachDirectory(). Returns null if the user cancels.
/// Throws InputError.
DataFilePtr loadDataFileInBackground(QWidget& parent, const QString& path);

}  // namespace launchscope
