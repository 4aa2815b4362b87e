#pragma once

#include <span>

#include "interpreter/execute/path_set.h"
#include "interpreter/state/warp.h"

// Lanes at different shuffle, vote, match or __syncwarp instructions synchronize if the qualifiers and member
// masks are equal.

namespace launchscope::interpreter {

/// Returns a set of `waiting` lanes that includes every live lane of its member mask, or an empty set.
PathSet findMatchingCollectives(const Warp& warp, std::span<const Path> waiting);

/// Executes the collectives of `matches` as one. Each lane uses the operands of its own instruction.
void executeCollective(const Warp& warp, std::span<const Path> matches);

}  // namespace launchscope::interpreter
