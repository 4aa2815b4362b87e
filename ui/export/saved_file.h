#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace launchscope {

using Sink = std::function<void(std::string_view)>;

/// Whether `path` is a pipe or a device, such as /dev/stdout, which is written to and never replaced.
bool isSpecialFile(const std::filesystem::path& path);

/// Writes the data that `write` passes to its sink to `path`, and replaces an existing file atomically.
/// Throws InputError on failure.
void saveFile(const std::filesystem::path& path, const std::function<void(const Sink&)>& write);

/// Throws InputError if saveFile could not open `path`. Changes no file, and accepts an empty `path`.
void checkWritable(const std::filesystem::path& path);

}  // namespace launchscope
