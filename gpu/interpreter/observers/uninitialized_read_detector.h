#pragma once

#include <atomic>
#include <vector>

#include "interpreter/observers/fault_log.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// The granules of global and constant memory that nothing has written yet. All worker threads share it.
struct UninitializedMemory {
    UninitializedMemory(const KernelInvocation& invocation, const Memory& memory);

    /// By region and granule. Empty for a region in which the kernel cannot read such a granule.
    std::vector<std::vector<std::atomic<bool>>> isUnwritten;
};

/// Detects reads of a program's global and constant memory in which every byte is uninitialised. A read with
/// some initialised bytes is legal, since a struct's padding is never written.
class UninitializedReadDetector final : public Observer {
public:
    UninitializedReadDetector(const ptx::Kernel& kernel, const Memory& memory, UninitializedMemory& state,
                              FaultLog& faults)
        : kernel_(kernel), memory_(memory), state_(state), faults_(faults) {}

    bool isSubscribedToRegion(const Region& region) const override;
    void onMemoryAccess(const MemoryAccess& access) override;

private:
    void reportRead(const MemoryAccess& access, uint32_t lane);

    const ptx::Kernel& kernel_;
    const Memory& memory_;
    UninitializedMemory& state_;
    FaultLog& faults_;
};

}  // namespace launchscope::interpreter
