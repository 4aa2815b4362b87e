#pragma once

#include "graphics/theme.h"

namespace launchscope::ui {

/// The category and ramp colours are the light theme's, so that a colour has the same meaning in both themes.
inline Theme makeDarkTheme() {
    return {.window = 0x11151C,
            .surface = 0x1C222C,
            .border = 0x3B4554,
            .textColour = 0xE9EDF3,
            .muted = 0xA6B1C2,
            .accent = 0x6FB4F7,
            .good = 0x55D3A5,
            .warning = 0xF0BB55,
            .error = 0xFF7B72,
            .emptyCell = 0x2E3642};
}

}  // namespace launchscope::ui
