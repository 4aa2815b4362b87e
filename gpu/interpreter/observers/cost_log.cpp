#include "interpreter/observers/cost_log.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "support/vectorized.h"

namespace launchscope::interpreter {
namespace {

/// The distinct units of 2^shift bytes that the lanes of `mask` access, in ascending order.
class DistinctUnits {
public:
    DistinctUnits(const Lanes<uint64_t>& offsets, Mask mask, uint32_t shift) {
        forEachLane(mask, [&](uint32_t lane) { units_[size_++] = offsets[lane] >> shift; });
        const auto end = units_.begin() + size_;
        if (!std::is_sorted(units_.begin(), end)) std::sort(units_.begin(), end);
        size_ = std::unique(units_.begin(), end) - units_.begin();
    }

    std::span<const uint64_t> result() const { return {units_.data(), size_}; }

private:
    Lanes<uint64_t> units_;
    size_t size_ = 0;
};

void countSectors(AccessCost& cost, const Lanes<uint64_t>& offsets, Mask mask, uint32_t width) {
    const DistinctUnits values(offsets, mask, std::countr_zero(width));
    uint64_t last = ~uint64_t{0};
    for (const uint64_t value : values.result()) {
        const uint64_t sector = value * width / kSectorBytes;
        cost.transactions += sector != last ? 1 : 0;
        last = sector;
    }
    cost.idealTransactions += divideRoundingUp(values.result().size() * width, kSectorBytes);
}

/// Returns whether all accessed words are within 32 words after the first lane's, so that no bank conflict is
/// possible.
LAUNCHSCOPE_VECTORIZED bool isWithinOneBankRow(const Lanes<uint64_t>& offsets, Mask mask) {
    const uint64_t start = offsets[getFirstLane(mask)] / kBankBytes * kBankBytes;
    return (mask &
            makeLaneMask([&](uint32_t lane) { return offsets[lane] - start >= kBanks * kBankBytes; })) == 0;
}

/// Lanes that access the same word share a broadcast. 8-byte accesses are served per half-warp, and 16-byte
/// accesses per quarter-warp.
void countWavefronts(AccessCost& cost, const Lanes<uint64_t>& offsets, Mask mask, uint32_t width) {
    if (width <= kBankBytes && mask != 0 && isWithinOneBankRow(offsets, mask)) {
        ++cost.transactions;
        ++cost.idealTransactions;
        return;
    }
    const uint32_t bytes = std::max(width, kBankBytes);
    const uint32_t lanes = kBanks * kBankBytes / bytes;
    for (uint32_t first = 0; first < kWarpSize; first += lanes) {
        const DistinctUnits words(offsets, mask & makeLowLaneMask(lanes) << first, std::countr_zero(bytes));
        std::array<uint8_t, kBanks> wordsPerBank{};
        for (const uint64_t word : words.result()) ++wordsPerBank[word & (lanes - 1)];
        cost.transactions += std::ranges::max(wordsPerBank);
        cost.idealTransactions += words.result().empty() ? 0 : 1;
    }
}

void addCounts(AccessCost& sum, const AccessCost& addend, uint64_t weight = 1) {
    sum.requests += weight * addend.requests;
    sum.transactions += weight * addend.transactions;
    sum.idealTransactions += weight * addend.idealTransactions;
}

}  // namespace

void countRequest(AccessCost& cost, const Lanes<uint64_t>& offsets, Mask mask, uint32_t width) {
    ++cost.requests;
    (cost.space == MemorySpace::Shared ? countWavefronts : countSectors)(cost, offsets, mask, width);
}

void CostLog::onBlockBegin(uint64_t blockIndex, ThreadId /*firstThread*/) {
    const auto found = blockWeights_.find(blockIndex);
    weight_ = found != blockWeights_.end() ? found->second : 1;
}

void CostLog::onMemoryAccess(const MemoryAccess& access) {
    AccessCost request{.space = memory_.getRegions()[access.target.region].space};
    countRequest(request, access.offsets, access.mask, kernel_.sites[access.site].width);
    addCounts(sites_[access.site][access.target.region], request, weight_);
}

void CostLog::onOp(const Op& op, const Warp& /*warp*/, Mask active, Mask taken) {
    const ptx::Instruction& branch = kernel_.instructions[op.instruction];
    if (!branch.guard || branch.line == 0) return;
    BranchCost& cost = branches_[branch.line];
    cost.branches += weight_;
    if (taken == 0 || taken == active) return;
    cost.divergent += weight_;
    if (std::has_single_bit(taken) || std::has_single_bit(active & ~taken)) cost.lone += weight_;
}

std::vector<BranchCost> CostLog::getBranchCosts() const {
    std::vector<BranchCost> result;
    result.reserve(branches_.size());
    for (const auto& [line, cost] : branches_)
        result.push_back({line, cost.branches, cost.divergent, cost.lone});
    return result;
}

void CostLog::mergeFrom(const CostLog& other) {
    for (const auto& [line, cost] : other.branches_) {
        BranchCost& sum = branches_[line];
        sum.branches += cost.branches;
        sum.divergent += cost.divergent;
        sum.lone += cost.lone;
    }
    for (size_t site = 0; site < sites_.size(); ++site) {
        for (const auto& [region, cost] : other.sites_[site]) addCounts(sites_[site][region], cost);
    }
}

std::vector<AccessCost> CostLog::getCosts() const {
    std::map<std::tuple<int, AccessKind, uint32_t>, AccessCost> rows;
    for (size_t i = 0; i < sites_.size(); ++i) {
        const ptx::AccessSite& site = kernel_.sites[i];
        for (const auto& [regionIndex, cost] : sites_[i]) {
            const Region& region = memory_.getRegions()[regionIndex];
            const AccessCost emptyRow{site.line, region.space, site.kind, region.name};
            addCounts(rows.try_emplace({site.line, site.kind, regionIndex}, emptyRow).first->second, cost);
        }
    }
    std::vector<AccessCost> result;
    result.reserve(rows.size());
    for (auto& [key, row] : rows) result.push_back(std::move(row));
    return result;
}

}  // namespace launchscope::interpreter
