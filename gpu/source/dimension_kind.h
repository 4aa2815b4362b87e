#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "source/signature.h"

// Heuristics that infer an argument's meaning from its name.

namespace launchscope::source {

/// Inner is the size that the two factors of a matrix product share.
enum class DimensionKind { Other, Length, Width, Height, Inner, Depth };

DimensionKind inferDimensionKind(std::string_view name);

/// Returns one kind for each argument. It is Other unless the argument is an integer scalar.
std::vector<DimensionKind> inferDimensionKinds(std::span<const KernelArgument> kernelArguments);

/// Whether the name has any of the space-separated, lower-case `parts` in it.
bool nameContainsAny(std::string_view name, std::string_view parts);

/// Returns a value for a scalar that is not a dimension and has no host value, or nothing if its name is not
/// recognised.
std::optional<double> getDefaultScalarValue(const KernelArgument& kernelArgument);

}  // namespace launchscope::source
