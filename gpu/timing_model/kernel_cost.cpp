#include "timing_model/kernel_cost.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/run_limits.h"
#include "metrics/occupancy.h"

namespace launchscope::model {
namespace {

/// Returns a smooth maximum (the 4-norm) of `limits`.
double computeSmoothMax(std::initializer_list<double> limits) {
    double sum = 0;
    for (const double limit : limits) sum += limit * limit * limit * limit;
    return std::sqrt(std::sqrt(sum));
}

/// Returns the number of 128-byte lines that a warp accesses, averaged over the warps' alignments.
double countLinesPerWarp(const Launch& launch, const Segment& segment, double straddleWeight) {
    constexpr uint64_t kInLine = 32;
    const uint64_t threads = segment.block.volume();
    const double run =
        static_cast<double>(threads * launch.elementsPerThread) / divideRoundingUp(threads, kWarpSize);
    const uint64_t alignment = std::gcd(
        kInLine, std::gcd(launch.blocking() ? 0 : launch.segmentSize, threads * launch.elementsPerThread));
    return std::max(1.0, (run + straddleWeight * (kInLine - alignment)) / kInLine);
}

}  // namespace

uint64_t ModelInput::getBufferBytes() const {
    uint64_t bytes = 0;
    for (const KernelBuffer& buffer : invocation.buffers) bytes += buffer.bytes();
    return bytes;
}

KernelCost estimateKernelCost(const Profile& profile, const ModelInput& input, const Segment& segment,
                              DataResidency residency) {
    const bool overBus = residency == DataResidency::Host;
    const Costs& costs = profile.costs;
    const Launch& launch = input.invocation.launch;
    const uint64_t multiprocessors = profile.device.multiprocessors;
    const uint64_t threads = segment.block.volume();
    const uint64_t residentBlockCount =
        multiprocessors *
        std::max(1, computeOccupancy(profile.device.architecture(), threads, input.resources).blocks);

    // Blocks past the segment's end cost only their issue.
    const uint64_t covering = divideRoundingUp(segment.length, threads * launch.elementsPerThread);
    const uint64_t working = std::min(segment.grid.volume(), covering);
    const double iterationCount = input.hasGridStrideLoop ? divideRoundingUp(covering, working) : 1;
    const double elements =
        std::min<double>(segment.length, iterationCount * working * threads * launch.elementsPerThread);
    const double warpsInBlock = divideRoundingUp(threads, kWarpSize);
    const double buffers = input.invocation.buffers.size();
    const double bufferBytes = elements * getElementSize(input.invocation.buffers[0].initial.type);

    const double lines = elements / (threads * launch.elementsPerThread) * warpsInBlock * buffers *
                         countLinesPerWarp(launch, segment, costs.mappedStraddle);
    const double memory =
        overBus
            ? computeSmoothMax({bufferBytes * (buffers - 1) / costs.mappedRate, lines * costs.mappedRequest})
            : bufferBytes * buffers / costs.memoryRate;
    const double issue = segment.grid.volume() * costs.blockIssue;
    const double arithmetic = launch.work * warpsInBlock * costs.multiplyAddIssue;  // Per block.
    const bool cached =
        residency == DataResidency::JustUploaded && 2 * buffers * bufferBytes < profile.device.cacheBytes;
    const double access = overBus ? costs.mappedLatency : cached ? costs.cacheLatency : costs.memoryLatency;
    const double latency = iterationCount * access + launch.work * costs.multiplyAddLatency;
    const double waves = static_cast<double>(working) / residentBlockCount;
    const double busiest = arithmetic * divideRoundingUp(working, multiprocessors);
    // A single wave computes while only half its data, on average, is still to come. More waves overlap the
    // two.
    const double unoverlappedTime = 0.5 * std::min(memory, busiest) / std::max(1.0, waves);
    return {.duration = costs.kernelSetUp + unoverlappedTime +
                        computeSmoothMax({memory, issue, busiest, latency * std::max(1.0, waves)}),
            .exclusive =
                computeSmoothMax({memory, issue, arithmetic * working / multiprocessors, latency * waves}),
            .singleBlockDuration = computeSmoothMax({arithmetic, latency}),
            .residentBlocks = residentBlockCount};
}

}  // namespace launchscope::model
