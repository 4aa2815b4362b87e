#pragma once

#include <cstdint>
#include <map>

#include "data/launch.h"

namespace launchscope {

/// Returns a stratified sample of the blocks: block numbers, each with the number of blocks that it
/// represents. The weights sum to launch.blocks(). Blocks on the edges of the grid represent only edge
/// blocks.
std::map<uint64_t, uint64_t> sampleBlocks(const Launch& launch);

}  // namespace launchscope
