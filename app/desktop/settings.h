#pragma once

#include <QSettings>
#include <functional>

#include "data/request.h"

namespace launchscope {

namespace ui {
class MainWindow;
}

/// Saves the theme, text size, layout and launch. The last two are skipped while a user's kernel is open.
void saveSettings(QSettings& settings, const ui::MainWindow& window);
/// Applies `update` to the settings file `path`, and keeps the old file on failure. Throws InputError.
void updateSettingsFile(const QString& path, const std::function<void(QSettings&)>& update);
/// Restores the layout, theme and text size. Returns the saved launch, or `initialRequest` if it is missing
/// or invalid.
Request restoreSettings(const QSettings& settings, ui::MainWindow& window, const Request& initialRequest);

}  // namespace launchscope
