#pragma once

#include <functional>

#include "data/block_log.h"

class QObject;

namespace launchscope::ui {

/// Returns a provider that computes the logs of `source` on a worker thread. If a log takes more than a few
/// milliseconds, the provider returns null, and later calls `onReady` on the UI thread unless `context` has
/// been destroyed.
BlockLogs makeAsyncLogProvider(BlockLogs source, QObject& context, std::function<void()> onReady);

}  // namespace launchscope::ui
