// The special registers. Those that describe a real device, such as %smid and %clock, are unsupported.

#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/lane_ops.h"
#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

LAUNCHSCOPE_VECTORIZED void readThreadIndex(const Op& op, Warp& warp, Mask mask) {
    const Lanes<uint32_t>& indices = warp.block->threadIndices[warp.index][op.value];
    warp.assignLanes<uint32_t>(op.result, mask, [&](uint32_t lane) { return indices[lane]; });
}

LAUNCHSCOPE_VECTORIZED void readGeometry(const Op& op, Warp& warp, Mask mask) {
    const uint32_t value = warp.block->geometry[op.value];
    warp.assignLanes<uint32_t>(op.result, mask, [&](uint32_t) { return value; });
}

template <uint32_t (*ComputeValue)(const Warp&, uint32_t lane)>
void readPerLane(const Op& op, Warp& warp, Mask mask) {
    forEachLane(mask, [&](uint32_t lane) { warp.writeRegister(op.result, lane, ComputeValue(warp, lane)); });
}

uint32_t getLaneId(const Warp& /*warp*/, uint32_t lane) {
    return lane;
}
uint32_t getWarpId(const Warp& warp, uint32_t /*lane*/) {
    return warp.index;
}
uint32_t getDynamicSharedSize(const Warp& warp, uint32_t /*lane*/) {
    return warp.block->invocation.launch.sharedBytes;
}
template <class Order>
uint32_t computeLaneMask(const Warp& /*warp*/, uint32_t lane) {
    return makeLaneMask([&](uint32_t other) { return Order{}(other, lane); });
}

}  // namespace

Register emitSpecialRegisterRead(Emitter& emitter, std::string_view name, Register destination) {
    static const std::map<std::string_view, std::pair<Handler, uint64_t>> kSpecials = {
        {"%tid.x", {readThreadIndex, 0}},
        {"%tid.y", {readThreadIndex, 1}},
        {"%tid.z", {readThreadIndex, 2}},
        {"%ntid.x", {readGeometry, 0}},
        {"%ntid.y", {readGeometry, 1}},
        {"%ntid.z", {readGeometry, 2}},
        {"%ctaid.x", {readGeometry, 3}},
        {"%ctaid.y", {readGeometry, 4}},
        {"%ctaid.z", {readGeometry, 5}},
        {"%nctaid.x", {readGeometry, 6}},
        {"%nctaid.y", {readGeometry, 7}},
        {"%nctaid.z", {readGeometry, 8}},
        {"%laneid", {readPerLane<getLaneId>, 0}},
        {"%warpid", {readPerLane<getWarpId>, 0}},
        {"%dynamic_smem_size", {readPerLane<getDynamicSharedSize>, 0}},
        {"%lanemask_eq", {readPerLane<computeLaneMask<std::equal_to<>>>, 0}},
        {"%lanemask_lt", {readPerLane<computeLaneMask<std::less<>>>, 0}},
        {"%lanemask_le", {readPerLane<computeLaneMask<std::less_equal<>>>, 0}},
        {"%lanemask_gt", {readPerLane<computeLaneMask<std::greater<>>>, 0}},
        {"%lanemask_ge", {readPerLane<computeLaneMask<std::greater_equal<>>>, 0}},
    };
    const auto found = kSpecials.find(name);
    emitter.requireSupported(found != kSpecials.end());
    emitter.emitOp(found->second.first, destination).value = found->second.second;
    return destination;
}

}  // namespace launchscope::interpreter
