#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "builder/program_builder.h"

namespace launchscope::builder {

/// Reads what `readelf --debug-dump=rawline` prints for DWARF 4. Code that is not from one of `sourcePaths`,
/// and each gap between sequences, gets line 0.
std::vector<LineTableEntry> parseLineTable(std::string_view dump, std::span<const std::string> sourcePaths);

}  // namespace launchscope::builder
