#pragma once

#include <map>
#include <vector>

#include "interpreter/state/observer.h"

namespace launchscope::interpreter {

/// Adds one warp's request to `cost`, whose `space` must be set.
void countRequest(AccessCost& cost, const Lanes<uint64_t>& offsets, Mask mask, uint32_t width);

/// Counts the sectors of global requests and the wavefronts of shared ones.
class CostLog final : public Observer {
public:
    /// The counts of each block are multiplied by its entry in `blockWeights`, or by 1 if it has none.
    CostLog(const ptx::Kernel& kernel, const Memory& memory, const std::map<uint64_t, uint64_t>& blockWeights)
        : kernel_(kernel), memory_(memory), blockWeights_(blockWeights), sites_(kernel.sites.size()) {}

    OpSubscription getOpSubscription() const override { return OpSubscription::Branches; }
    bool isSubscribedToRegion(const Region& region) const override { return region.isGlobalOrShared(); }
    void onBlockBegin(uint64_t blockIndex, ThreadId firstThread) override;
    void onMemoryAccess(const MemoryAccess& access) override;
    void onOp(const Op& op, const Warp& warp, Mask active, Mask taken) override;

    void mergeFrom(const CostLog& other);
    std::vector<AccessCost> getCosts() const;
    std::vector<BranchCost> getBranchCosts() const;

private:
    const ptx::Kernel& kernel_;
    const Memory& memory_;
    const std::map<uint64_t, uint64_t>& blockWeights_;
    uint64_t weight_ = 1;
    std::vector<std::map<uint32_t, AccessCost>> sites_;  ///< By site and region. They hold only the counts.
    std::map<int, BranchCost> branches_;                 ///< By line.
};

}  // namespace launchscope::interpreter
