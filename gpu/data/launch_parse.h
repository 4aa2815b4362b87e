#pragma once

#include <string_view>
#include <vector>

#include "data/request.h"

// Parsers of sizes as people type them. Each throws an InputError that quotes the text.

namespace launchscope {

/// One to three counts: 256, 16x16, 8x8x4
Dim3 parseDim3(std::string_view text);

/// Dim3s between commas: "32,64, 1k". Empty for blank text.
std::vector<Dim3> parseSizes(std::string_view text);

/// A Dim3, or "auto".
GridChoice parseGrid(std::string_view text);

}  // namespace launchscope
