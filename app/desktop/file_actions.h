#pragma once

namespace launchscope {

namespace ui {
class MainWindow;
}

class Document;

/// Adds New, Open, Save and Export to the File menu, adds the Data menu, and handles dropped files.
void addFileActions(ui::MainWindow& window, Document& document);

}  // namespace launchscope
