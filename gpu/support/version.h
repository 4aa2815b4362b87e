#pragma once

#include <string_view>

namespace launchscope {

/// "1.2.0"
std::string_view getProgramVersion();

}  // namespace launchscope
