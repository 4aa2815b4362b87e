#pragma once

#include <filesystem>
#include <string>

#include "data/request.h"

// Formats the window's state as options of `launchscope run`.

namespace launchscope {

namespace ui {
struct Scene;
}

/// Returns the workload or file name and its options, quoted for a POSIX shell.
std::string formatLaunchOptions(const Request& request);
/// Returns the command that runs `request` and exports `view` as `scene` shows it.
std::string formatCommand(const Request& request, const ui::Scene& scene, const std::string& view);
/// Returns the text of a lesson step. Throws InputError for a user's kernel, or a sweep view without a sweep.
std::string formatLessonStep(Request request, const ui::Scene& scene, const std::string& view);
/// Appends `step` to the lesson `file`, creating it if needed. Throws InputError, without changing the file,
/// if the result is not a valid lesson.
void appendStep(const std::filesystem::path& file, const std::string& step);

}  // namespace launchscope
