#pragma once

#include <string>
#include <string_view>

#include "source/translation_unit.h"

namespace launchscope::source {

/// Returns a replacement for the host's headers, which defines those of their names that are in `usedNames`.
std::string generatePrelude(const Names& usedNames);

/// Whether code that has the `used` names needs the toolkit's `header`. These headers are slow to compile,
/// and often included but unused.
bool needsToolkitHeader(std::string_view header, const Names& used);

/// Returns a replacement for cub/cub.cuh, whose host algorithms NVRTC cannot compile. It includes the
/// block, warp and thread primitives among the `used` names.
std::string makeCubHeader(const Names& used);

/// Whether `name` is a header of the language, the system or the toolkit, and so not a missing one.
bool isStandardHeader(const std::string& name);

}  // namespace launchscope::source
