#pragma once

#include <array>
#include <vector>

#include "interpreter/state/access.h"
#include "interpreter/state/memory.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// The state of the block that a worker is running. Each worker reuses one Block for all of its blocks.
struct Block {
    Block(const KernelInvocation& launchInvocation, const Program& decodedProgram, const Memory& launchMemory,
          std::vector<Observer*> attachedObservers)
        : invocation(launchInvocation),
          program(decodedProgram),
          memory(launchMemory),
          shared(launchMemory.getSharedBytes()),
          observers(launchMemory, std::move(attachedObservers)) {}

    const KernelInvocation& invocation;
    const Program& program;
    const Memory& memory;

    std::vector<std::byte> parameters;
    std::array<uint32_t, 9> geometry{};                         ///< blockDim, blockIdx, gridDim
    std::vector<std::array<Lanes<uint32_t>, 3>> threadIndices;  ///< By warp and axis.
    HostArray shared;

    /// While this is set, a store that changes global memory clears it.
    bool globalsUnchanged = false;

    /// The address of the last printf format and its argument count, which is what printf returns.
    std::pair<uint64_t, uint32_t> lastPrintfFormat{0, ~0U};

    ObserverList observers;
};

}  // namespace launchscope::interpreter
