#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace launchscope {

std::filesystem::path getExecutableDirectory();

std::string getCpuName();

/// The first call fits the number of threads to the process's limits, and must come before any parallel work.
int getCpuThreadCount();

/// Throws InputError, naming the lowest limit, unless this process can hold `bytes` in total. The message
/// begins with `subject` and ends with `advice`.
void requireHostMemory(uint64_t bytes, std::string_view subject, std::string_view advice = "");

}  // namespace launchscope
