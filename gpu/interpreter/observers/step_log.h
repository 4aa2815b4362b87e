#pragma once

#include "data/block_log.h"
#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Records the execution of one block's warps as a BlockLog.
class StepLog final : public Observer {
public:
    StepLog(const ptx::Kernel& kernel, const Memory& memory);

    OpSubscription getOpSubscription() const override { return OpSubscription::All; }
    bool isSubscribedToRegion(const Region& region) const override { return region.isGlobalOrShared(); }
    void onOp(const Op& op, const Warp& warp, Mask active, Mask running) override;
    void onMemoryAccess(const MemoryAccess& event) override;
    void onBlockBarrier() override;

    bool isFull() const;
    BlockLog finish(uint64_t block, bool finished) &&;

private:
    const ptx::Kernel& kernel_;
    BlockLog log_;
    uint64_t opCount_ = 0;
    int barrierLine_ = 0;
};

}  // namespace launchscope::interpreter
