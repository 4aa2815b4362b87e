#pragma once

#include <filesystem>

#include "data/kernel_file.h"

// Each function throws an InputError that names the file.

namespace launchscope {

/// Whether the name ends in .cu or .cuh, in any letter case.
bool isKernelFile(const std::filesystem::path& path);

/// Whether it is a kernel file, or the name ends in .cpp, .cc, .cxx or .c.
bool isSourceFile(const std::filesystem::path& path);

bool isLessonFile(const std::filesystem::path& path);

/// Reads a source file, and its headers as readHeaders() does.
KernelFile loadKernelFile(const std::filesystem::path& path,
                          const std::vector<std::string>& includeDirectories = {});

}  // namespace launchscope
