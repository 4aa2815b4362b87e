#pragma once

#include <string_view>

namespace launchscope {

/// Whether `name` is a relative path to a file, without a ".." component or a null character.
bool isValidProgramFileName(std::string_view name);

}  // namespace launchscope
