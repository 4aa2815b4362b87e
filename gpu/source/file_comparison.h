#pragma once

#include "data/launch_result.h"
#include "source/sizes.h"

namespace launchscope::source {

/// Compares `launch` and `arguments`, which has an entry for each kernel argument, with the file's own
/// launch.
FileComparison compareWithFile(const ArgumentBindings& bindings, const Sizes& sizes, const Launch& launch,
                               const std::vector<ArgumentInfo>& arguments);

/// Returns the host code's value for the scalar in `kernelArgument`, converted to the parameter's type, if it
/// is known and within that type's range.
std::optional<double> findHostScalar(const ArgumentBindings& bindings, HostValues& host,
                                     size_t kernelArgument);

/// Whether the scalar in `kernelArgument` has the same value in `text` as `hostValue`, after rounding to its
/// type.
bool equalsHostScalar(const KernelArgument& kernelArgument, const std::string& text,
                      std::optional<double> hostValue);

}  // namespace launchscope::source
