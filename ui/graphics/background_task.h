#pragma once

#include <QString>
#include <functional>
#include <stop_token>

class QWidget;

namespace launchscope::ui {

/// Runs `work` on a worker thread and processes events until it finishes. After a short delay, shows a dialog
/// with `progressText` and a Cancel button. Returns false if `work` throws Cancelled, and rethrows any other
/// exception.
bool runInBackground(QWidget* parent, const QString& progressText,
                     const std::function<void(const std::stop_token&)>& work);

/// Runs `work` on the UI thread and blocks until it returns. `work` must not throw.
void runOnUiThread(const std::function<void()>& work);

}  // namespace launchscope::ui
