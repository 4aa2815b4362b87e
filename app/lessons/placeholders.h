#pragma once

#include <string>

#include "options/view_settings.h"

namespace launchscope {

/// Replaces a placeholder whose value is missing from the finished run.
constexpr std::string_view kUnknownValueText = "(not known)";

/// Throws an InputError for a {placeholder} that is not known.
void checkPlaceholders(const std::string& text);

/// Substitutes values from `result`, or an ellipsis for a pending one. `text` must pass checkPlaceholders().
std::string fillPlaceholders(const std::string& text, const LaunchResult& result,
                             const ViewSettings& viewSettings);

}  // namespace launchscope
