#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "execution/tolerance.h"

// Relaxes the checks for a user's kernel, whose sizes and expected output are not known exactly.

namespace launchscope {

/// Each string is a message that states an inferred value, or is empty if nothing was inferred.
struct InferredArguments {
    std::map<std::string, std::string> sizes;  ///< By buffer.
    std::string block;
    std::string shared;
    std::string scalars;  ///< For an integer whose name does not suggest a value.
    std::string floats;
    bool isNSpecified = false;

    std::string grid;
    std::string
        sizeArgument;  ///< For a length, width or height that neither the user nor the file determines.
    std::string hostArgument;  ///< For any scalar whose value the file's launch does not determine.
    std::set<std::string> hostSizedBuffers;  ///< Buffers whose size is that of the file's allocation.
    std::set<int> dataDependentLines;        ///< Lines with an access that depends on generated contents.

    /// The run has the file's N, grid and block, and the file launches nothing else that could complete the
    /// output.
    bool isOnlyLaunch = false;
};

struct CheckPolicy {
    std::optional<Tolerance> tolerance;                  ///< If empty, values must be bit-identical.
    std::optional<InferredArguments> inferredArguments;  ///< Set for a user's kernel.
};

}  // namespace launchscope
