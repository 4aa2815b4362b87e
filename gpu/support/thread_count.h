#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace launchscope {

/// Limits oneTBB to the number of threads that can start, because it starts them lazily and aborts on a
/// failure. Under an address-space limit it starts them now, while there is space. Returns their number,
/// including the caller.
size_t fitThreadsToLimits(std::optional<uint64_t> addressSpace);

}  // namespace launchscope
