#pragma once

#include <filesystem>
#include <stop_token>

#include "data/launch_result.h"
#include "export/saved_file.h"

// Inputs, expected outputs and saved outputs. Each function throws an InputError that names the file.

namespace launchscope {

constexpr uint64_t kMaxDataValueCount = uint64_t{1} << 26;
constexpr uint64_t kMaxDataBytes = uint64_t{1} << 30;

bool isImageFile(const std::filesystem::path& path);

/// Whether the extension is that of a number file or an image.
bool isDataFile(const std::filesystem::path& path);

/// Reads a libwb .raw or .dat file, CSV, a plain list of numbers, or an image. May also throw Cancelled.
DataFile readDataFile(const std::filesystem::path& path, const std::stop_token& stop = {});
DataFilePtr loadDataFile(const std::filesystem::path& path);

/// Strips the directory from `list.name`, which controls and recordings show. getDataFilePath() still returns
/// the full path.
DataFilePtr detachDirectory(DataFile list);
std::string getDataFilePath(const DataFilePtr& numbers);

DataFile readImageFile(const std::filesystem::path& path);

/// Throws InputError if the extension is not an output format. Call it before the run, to fail early.
void checkOutputName(const std::filesystem::path& path);

/// Writes the run's first output buffer, in the format given by the extension of `name`.
void writeOutput(const LaunchResult& result, const std::filesystem::path& name, const Sink& sink);

void writeOutputImage(const LaunchResult& result, const std::filesystem::path& name, const Sink& sink);

}  // namespace launchscope
