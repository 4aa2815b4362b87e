#pragma once

#include "options/view_settings.h"

namespace launchscope {

/// Throws an InputError for an unknown view or extension, or a size past the limits.
void checkExports(const std::vector<ViewExport>& exports, const Dim3& size);

/// Returns every file that `exports` can write.
std::vector<std::filesystem::path> listExportPaths(const std::vector<ViewExport>& exports);

/// Writes each of `exports`, without a display. Throws InputError if a file cannot be written.
void exportViews(const LaunchResult& result, const std::vector<ViewExport>& exports, const Dim3& size,
                 const ViewSettings& viewSettings = {});

}  // namespace launchscope
