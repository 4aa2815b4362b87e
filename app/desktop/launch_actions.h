#pragma once

#include <QString>
#include <functional>

// The Edit menu.

namespace launchscope {

namespace ui {
class MainWindow;
}

/// Adds undo and redo of launch changes. The editor undoes text itself, and another file resets the history.
void addUndoActions(ui::MainWindow& window);
/// Adds "Copy as command". `sourcePath` returns an empty string for a source that was never saved.
void addCopyAsCommand(ui::MainWindow& window, std::function<QString()> sourcePath);

}  // namespace launchscope
