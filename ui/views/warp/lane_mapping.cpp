#include "views/warp/lane_mapping.h"

#include <bit>
#include <map>
#include <set>

#include "data/access_cost.h"
#include "graphics/text.h"
#include "metrics/advice.h"

namespace launchscope::ui {
namespace {

LaneMapping mapLanesToSectors(const LoggedMemory& memory, const WarpEvent& event, const WarpAccess& access) {
    std::map<uint64_t, uint32_t> lanes;
    std::map<uint64_t, std::set<uint64_t>> offsets;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        if (!event.has(lane)) continue;
        lanes[access.offsets[lane] / kSectorBytes] |= 1U << lane;
        offsets[access.offsets[lane] / kSectorBytes].insert(access.offsets[lane]);
    }
    LaneMapping mapping{
        .axis = formatQString("32-byte sectors of {}; the filled part is the bytes used", memory.name)};
    uint64_t used = 0;
    for (const auto& [sector, members] : lanes) {
        const uint64_t bytes = offsets[sector].size() * access.width;
        mapping.targets.push_back({QString::number(sector), members, double(bytes) / kSectorBytes});
        used += bytes;
    }
    mapping.summary =
        formatQString("The {} takes {} per request. It uses {} of the {} bytes transferred.",
                      describeAccess(access.kind, memory.name), formatCount(access.transactions, "sector"),
                      formatGroupedInteger(used), formatGroupedInteger(access.transactions * kSectorBytes));
    return mapping;
}

LaneMapping mapLanesToBanks(const LoggedMemory& memory, const WarpEvent& event, const WarpAccess& access) {
    LaneMapping mapping{.targets = std::vector<LaneMapping::Target>(kBanks),
                        .axis = "shared memory banks; ×N marks a bank conflict between N words"};
    std::array<std::set<uint64_t>, kBanks> words;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        for (uint32_t byte = 0; event.has(lane) && byte < access.width; byte += kBankBytes) {
            const uint64_t word = (memory.offset + access.offsets[lane] + byte) / kBankBytes;
            words[word % kBanks].insert(word);
            mapping.targets[word % kBanks].lanes |= 1U << lane;
        }
    }
    const uint64_t conflicts = access.transactions - access.idealTransactions;
    for (uint32_t bank = 0; bank < kBanks; ++bank) {
        mapping.targets[bank].label = QString::number(bank);
        // Wide accesses are served in parts, so a bank may have several words and no conflict.
        if (conflicts != 0) mapping.targets[bank].wordCount = words[bank].size();
    }
    const std::string verdict =
        conflicts == 0 ? "no bank conflict"
                       : formatText("{}, or {:.3g}-way", formatCount(conflicts, "bank conflict"),
                                    double(access.transactions) / double(access.idealTransactions));
    mapping.summary = formatQString("The {} takes {}: {}.", describeAccess(access.kind, memory.name),
                                    formatCount(access.transactions, "wavefront"), verdict);
    return mapping;
}

/// Formats the lane count and the next source line on which `lanes` access memory or branch. Arithmetic is
/// skipped, because the compiler reorders it.
QString formatBranchTarget(const BlockLog& log, const WarpEvent& branch, uint32_t lanes) {
    for (auto i = size_t(&branch - log.events.data()); i < log.events.size(); ++i) {
        const WarpEvent& next = log.events[i];
        if (next.kind == WarpEvent::Kind::Arithmetic) continue;
        if (next.warp == branch.warp && (next.lanes & lanes) != 0 && next.line != branch.line &&
            next.line != 0)
            return formatQString("{} to line {}", formatCount(std::popcount(lanes), "lane"), next.line);
    }
    return toQString(formatCount(std::popcount(lanes), "lane"));
}

LaneMapping mapLanesToBranchTargets(const BlockLog& log, const WarpEvent& event) {
    LaneMapping mapping{.axis = "the paths of the branch"};
    uint32_t first = event.taken;
    uint32_t second = event.lanes & ~event.taken;
    if (std::countr_zero(second) < std::countr_zero(first)) std::swap(first, second);
    for (const uint32_t side : {first, second}) {
        if (side != 0) mapping.targets.push_back({formatBranchTarget(log, event, side), side});
    }
    uint64_t branches = 0;
    uint64_t uniform = 0;
    for (const WarpEvent& other : log.events) {
        if (other.kind != WarpEvent::Kind::Branch || other.warp != event.warp || other.line != event.line)
            continue;
        ++branches;
        uniform += other.diverged() ? 0 : 1;
    }
    mapping.summary =
        formatQString("{} Its branch efficiency on this line is {}%.",
                      event.diverged() ? "The warp diverges, and executes one path after the other."
                                       : "The warp does not diverge.",
                      100 * uniform / branches);
    return mapping;
}

}  // namespace

LaneMapping computeLaneMapping(const BlockLog& log, const WarpEvent& event) {
    if (event.kind == WarpEvent::Kind::Branch) return mapLanesToBranchTargets(log, event);
    if (event.kind != WarpEvent::Kind::Access)
        return {.summary = "The warp makes no request to global or shared memory on this line."};
    const WarpAccess& access = log.accesses[event.access];
    const LoggedMemory& memory = log.memories[access.memory];
    return (memory.space == MemorySpace::Shared ? mapLanesToBanks : mapLanesToSectors)(memory, event, access);
}

}  // namespace launchscope::ui
