#include <algorithm>

#include "timing_model/schedule.h"

namespace launchscope::model {
namespace {

void assignKernelBlocks(const Profile& profile, const KernelCost& cost, uint64_t blocks, Interval span,
                        BlockTimeline& timeline) {
    const uint64_t fullWaves = blocks / cost.residentBlocks;
    const uint64_t tailBlockCount = blocks % cost.residentBlocks;
    const double singleBlockDuration =
        std::min(cost.singleBlockDuration, span.length() / static_cast<double>(fullWaves + 1));
    const double tail =
        tailBlockCount == 0 ? 0 : std::max(singleBlockDuration, span.length() * tailBlockCount / blocks);
    const double wave = fullWaves == 0 ? 0 : (span.length() - tail) / fullWaves;
    // Blocks that finish faster than they are issued never reach full occupancy.
    const double betweenStarts = fullWaves == 0
                                     ? profile.costs.blockIssue
                                     : std::min(profile.costs.blockIssue, wave / cost.residentBlocks);
    const bool isIssueBound = profile.costs.blockIssue * cost.residentBlocks > singleBlockDuration &&
                              betweenStarts * cost.residentBlocks > 0.8 * wave;
    for (uint64_t block = 0; block < blocks; ++block) {
        const uint64_t number = block / cost.residentBlocks;
        const double begin =
            std::min(span.begin + number * wave + block % cost.residentBlocks * betweenStarts,
                     span.end - singleBlockDuration);
        const double end = std::min(span.end, begin + (isIssueBound && fullWaves != 0 ? singleBlockDuration
                                                       : number < fullWaves           ? wave
                                                                                      : tail));
        timeline.blocks.push_back({static_cast<float>(begin), static_cast<float>(end),
                                   static_cast<uint32_t>(timeline.blocks.size() % timeline.multiprocessors)});
    }
}

}  // namespace

BlockTimeline assignBlocksToSms(const Profile& profile, const ModelInput& input) {
    const Launch& launch = input.invocation.launch;
    BlockTimeline timeline{.multiprocessors = static_cast<uint32_t>(profile.device.multiprocessors),
                           .source = TimeSource::Modelled};
    timeline.blocks.reserve(launch.blocks());
    const std::vector<Operation> kernels = simulateStreams(profile, input, OperationKind::Kernel).operations;
    const double origin = kernels.front().device.begin;
    for (const Operation& kernel : kernels) {
        const Segment segment = launch.segment(kernel.segment);
        const Interval span{kernel.device.begin - origin,
                            kernel.device.end - origin - profile.costs.kernelSetUp};
        assignKernelBlocks(profile, estimateKernelCost(profile, input, segment, DataResidency::Memory),
                           segment.grid.volume(), span, timeline);
    }
    return timeline;
}

}  // namespace launchscope::model
