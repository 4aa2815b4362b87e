#pragma once

#include <optional>

#include "options/option.h"
#include "options/view_settings.h"

namespace launchscope {

/// Options that choose what the views show, for the commands that export them.
struct ViewOptions {
    ViewSettings viewSettings;
    std::optional<std::string> baseline;  ///< The value of --baseline.
};

void addViewOptions(Command& command, ViewOptions& views);

/// Parses the words of `text` as options of `command`. A positional word goes to the first option.
void readOptions(const Command& command, const std::string& text);

/// Returns `request` overridden by the options in `text`. A positional word names another workload.
Request applyBaselineOptions(Request request, const std::string& text);

}  // namespace launchscope
