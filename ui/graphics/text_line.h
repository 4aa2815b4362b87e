#pragma once

#include <QTextLayout>
#include <memory>

#include "graphics/theme.h"

namespace launchscope::ui {

/// Returns `text` shaped as one line. Results are cached on the UI thread, because shaping costs several
/// times as much as drawing and most strings repeat between frames.
std::shared_ptr<const QTextLayout> getShapedLine(const Theme& theme, const QString& text, FontRole fontRole);

}  // namespace launchscope::ui
