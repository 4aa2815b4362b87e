#pragma once

#include "source/argument_bindings.h"

namespace launchscope::source {

/// N and the sizes that follow from it: from the user, or else the host code, or else a default.
struct Sizes {
    Dim3 n;
    uint64_t inner = 1;
    uint64_t depth = 1;
    bool matrix = false;             ///< N is width x height.
    bool given = false;              ///< The user set N, in one way or another, and the kernel can follow it.
    bool resized = false;            ///< N is not the host code's, so neither are that code's other sizes.
    bool isKnown = false;            ///< The user or the host code determines N.
    std::optional<Dim3> unreducedN;  ///< The host code's N, where `n` is smaller to limit the run time.

    uint64_t getValue(DimensionKind dimensionKind) const;
};

Sizes chooseSizes(const ArgumentBindings& bindings);

}  // namespace launchscope::source
