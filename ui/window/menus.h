#pragma once

namespace launchscope::ui {

class MainWindow;

void addMenus(MainWindow& window);
/// Clamps `pixels` to the range that the window can lay out.
void setTextSize(MainWindow& window, int pixels);

}  // namespace launchscope::ui
