#pragma once

class QMenu;

namespace launchscope {

namespace ui {
class MainWindow;
}

/// Creates the File > Export menu: all views, the trace, the sweep and the timelines.
QMenu* makeExportMenu(ui::MainWindow& window);

}  // namespace launchscope
