#pragma once

#include <filesystem>

#include "serialization/recording.h"

namespace launchscope {

/// Whether the name ends in .lscope, in any letter case.
bool isRecordingFile(const std::filesystem::path& path);

// Both throw InputError.
Recording loadRecording(const std::filesystem::path& path);
void saveRecording(const std::filesystem::path& path, const Recording& recording);

}  // namespace launchscope
