#include "interpreter/execute/collectives.h"

#include <tuple>

#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

auto getQualifiers(const Op& op) {
    return std::tuple(op.flow, op.run, op.value, op.type);
}

PathSet findMatchesForLane(const Warp& warp, const Op& op, uint32_t lane, std::span<const Path> waiting) {
    const Mask members = warp.readRegister(op.sources.back(), lane);
    PathSet matches;
    Mask missing = members & warp.liveLanes;
    for (const Path& path : waiting) {
        const Op& otherOp = warp.block->program.ops[path.pc];
        if (getQualifiers(otherOp) != getQualifiers(op)) continue;
        const auto hasSameMask = [&](uint32_t other) {
            return warp.readRegister(otherOp.sources.back(), other) == members;
        };
        missing &= ~matches.add({path.pc, path.lanes & makeLaneMask(hasSameMask)});
    }
    if (missing != 0) matches.clear();
    return matches;
}

}  // namespace

PathSet findMatchingCollectives(const Warp& warp, std::span<const Path> waiting) {
    for (const Path& path : waiting) {
        for (Mask rest = path.lanes; rest != 0; rest &= rest - 1) {
            const PathSet matches =
                findMatchesForLane(warp, warp.block->program.ops[path.pc], getFirstLane(rest), waiting);
            if (!matches.empty()) return matches;
        }
    }
    return {};
}

void executeCollective(const Warp& warp, std::span<const Path> matches) {
    const std::vector<Op>& ops = warp.block->program.ops;
    Op mergedOp = ops[matches[0].pc];
    // The merged op has its own register file, with a row for each source and one for the result.
    constexpr uint32_t kWideRow = sizeof(Lanes<uint64_t>);
    alignas(64) std::array<std::byte, (std::tuple_size_v<Words> + 1) * kWideRow> rows{};
    Warp scratchWarp = warp;
    scratchWarp.registerFile = rows.data();
    for (size_t i = 0; i < mergedOp.sources.size(); ++i) mergedOp.sources[i].offset = i * kWideRow;
    mergedOp.result.offset = sizeof rows - kWideRow;

    Mask lanes = 0;
    for (const Path& path : matches) {
        lanes |= path.lanes;
        forEachLane(path.lanes, [&](uint32_t lane) {
            for (size_t i = 0; i < mergedOp.sources.size(); ++i)
                scratchWarp.writeRegister(mergedOp.sources[i], lane,
                                          warp.readRegister(ops[path.pc].sources[i], lane));
        });
    }
    mergedOp.run(mergedOp, scratchWarp, lanes);
    for (const Path& path : matches) {
        forEachLane(path.lanes, [&](uint32_t lane) {
            warp.writeRegister(ops[path.pc].result, lane, scratchWarp.readRegister(mergedOp.result, lane));
        });
    }
}

}  // namespace launchscope::interpreter
