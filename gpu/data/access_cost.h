#pragma once

#include <cstdint>
#include <string>

#include "data/buffer_trace.h"
#include "data/finding.h"

namespace launchscope {

constexpr uint32_t kSectorBytes = 32;
constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

/// The memory cost of one source line's accesses of one kind to one buffer or shared variable. Out-of-bounds
/// accesses are excluded.
struct AccessCost {
    int line = 0;
    MemorySpace space = MemorySpace::Global;  ///< Global or Shared.
    AccessKind access = AccessKind::Read;
    std::string buffer;

    uint64_t requests = 0;  ///< One request is one instruction executed by one warp.

    /// For global memory, the number of 32-byte sectors. For shared memory, the number of wavefronts: passes
    /// in which each of the 32 banks serves one word.
    uint64_t transactions = 0;

    /// The minimum for the same data. For shared memory, `transactions` divided by this is the degree of the
    /// bank conflict.
    uint64_t idealTransactions = 0;
};

/// The conditional branches of one source line, counted for each warp that reached one.
struct BranchCost {
    int line = 0;
    uint64_t branches = 0;
    uint64_t divergent = 0;
    uint64_t lone = 0;  ///< Divergent branches that separate a single lane, as in leader election.
};

}  // namespace launchscope
