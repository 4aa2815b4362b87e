#pragma once

#include "data/sweep.h"

namespace launchscope {

/// Returns whether a kernel with a 1D grid reads gridDim.x, and so may cover the elements with any grid.
bool usesGridStrideLoop(const LaunchResult& base);

/// Returns ascending values that show the effect of `axis` on the launch `base`.
std::vector<Dim3> getDefaultSweepValues(SweepAxis axis, const LaunchResult& base);

/// Returns the grids to combine with `blocks`, which must be in ascending order.
std::vector<Dim3> getDefaultSweepGrids(const std::vector<Dim3>& blocks, const LaunchResult& base);

}  // namespace launchscope
