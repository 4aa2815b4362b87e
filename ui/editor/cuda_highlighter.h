#pragma once

#include <QTextBlock>

#include "graphics/theme.h"

namespace launchscope::ui {

/// Highlights `count` lines of CUDA, starting at `first`. It is stateless and skips all other lines, so a
/// long source adds only the search for a block comment that is open at `first`.
void highlightSyntax(QTextDocument& document, const QTextBlock& first, int count, const Theme& theme,
                     bool commentsHidden);

}  // namespace launchscope::ui
