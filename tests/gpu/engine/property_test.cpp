// The trace of seeded random launches, against each kernel's indexing worked out thread by thread.

#include <gmock/gmock.h>

#include "engine/engine.h"
#include "gpu/engine/random_launch.h"

namespace launchscope {
namespace {

struct Prediction {
    std::vector<AccessSummary> writes;
    uint64_t outOfBoundsCount = 0;
    uint64_t idle = 0;
};

/// An index within the segment, and the loop iteration in which it is written.
using Write = std::pair<uint64_t, uint32_t>;

std::vector<Write> listLoopWrites(uint64_t first, uint64_t end, uint64_t stride = 1) {
    std::vector<Write> writes;
    for (uint64_t i = first; i < end; i += stride) writes.emplace_back(i, writes.size());
    return writes;
}

std::vector<Write> listTunedWrites(const Segment& segment, uint64_t thread) {
    const uint64_t first = (0 - segment.firstElement) % 4 + 4 * thread;
    const bool wide = first + 4 <= segment.length;
    std::vector<Write> writes = listLoopWrites(thread == 0 ? 0 : first, wide ? first : segment.length);
    for (uint64_t i = first; wide && i < first + 4; ++i) writes.emplace_back(i, 0);
    return writes;
}

std::vector<Write> listThreadWrites(const std::string& kernel, const ThreadCoordinates& coordinates) {
    const Segment& segment = coordinates.segment;
    const uint64_t global = coordinates.blockIdx.x * segment.block.x + coordinates.threadIdx.x;
    if (kernel == "add3") return {{coordinates.threadIdx.x, 0}};
    if (kernel == "addTuned") return listTunedWrites(segment, global);
    if (kernel == "addGridStride")
        return listLoopWrites(global, segment.length, segment.grid.x * segment.block.x);
    const uint64_t index = kernel == "addOneBlock" ? coordinates.threadIdx.x : global;
    return listLoopWrites(index, std::min(segment.length, index + 1));
}

Prediction predictTrace(const LaunchResult& result) {
    Prediction prediction{std::vector<AccessSummary>(result.launch.elements())};
    for (ThreadId thread = 0; thread < result.launch.threads(); ++thread) {
        const ThreadCoordinates coordinates = result.launch.locateThread(thread);
        const std::vector<Write> writes = listThreadWrites(result.kernel.name, coordinates);
        prediction.idle += writes.empty() ? 1 : 0;
        for (const auto& [index, iteration] : writes) {
            const uint64_t element = coordinates.segment.firstElement + index;
            if (element >= prediction.writes.size()) {
                ++prediction.outOfBoundsCount;
            } else {
                prediction.writes[element].merge({makeOwnerKey(thread, iteration), thread, 1});
            }
        }
    }
    return prediction;
}

uint64_t getFindingCount(const LaunchResult& result, FindingKind kind) {
    for (const Finding& finding : result.findings) {
        if (finding.kind == kind && finding.buffer == "out") return finding.count;
    }
    return 0;
}

void expectAsPredicted(const LaunchResult& result) {
    const Prediction prediction = predictTrace(result);
    const TracedBuffer& out = result.trace->buffers.back();
    for (uint64_t i = 0; i < prediction.writes.size(); ++i) {
        const AccessSummary& writes = prediction.writes[i];
        ASSERT_EQ(out.accesses.cell(i), (ElementAccesses{.stores = writes})) << i;
        ASSERT_EQ(result.trace->buffers[0].accesses.cell(i), (ElementAccesses{.reads = writes})) << i;
        ASSERT_EQ(out.unwritten.contains(i), writes.count == 0) << i;
        // The launches of a single stream are ordered.
        const auto getSegmentIndex = [&](ThreadId thread) {
            return result.launch.locateThread(thread).segment.index;
        };
        if (writes.count < 2 || result.launch.streams > 1 ||
            getSegmentIndex(getOwnerThread(writes.lowest)) == getSegmentIndex(writes.highest)) {
            ASSERT_EQ(out.raced.contains(i), writes.count > 1) << i;
        }
    }
    EXPECT_EQ(result.trace->idle.count(), prediction.idle);
    EXPECT_EQ(getFindingCount(result, FindingKind::OutOfBounds), prediction.outOfBoundsCount);
    EXPECT_EQ(getFindingCount(result, FindingKind::Unwritten), out.unwritten.count());
    EXPECT_TRUE(out.wrong.empty());
    const bool isCorrect = out.unwritten.empty() && out.raced.empty() && prediction.outOfBoundsCount == 0;
    EXPECT_EQ(result.verdict, isCorrect ? Verdict::Correct : Verdict::Wrong);
}

TEST(TraceProperty, MatchesEachKernelsIndexing) {
    Engine engine;
    RandomLaunches launches(1);
    int runCount = 0;
    for (int i = 0; i < 300; ++i) {
        Request request = launches.next(5000);
        request.backend = BackendChoice::Cpu;
        const LaunchResult result = engine.run(request);
        SCOPED_TRACE(describeLaunch(request.workload, result.launch));
        ASSERT_EQ(result.verdict == Verdict::LaunchRejected,
                  result.launch.block.volume() > 1024 || result.launch.blocks() == 0);
        if (!result.trace) continue;
        ASSERT_NO_FATAL_FAILURE(expectAsPredicted(result));
        ++runCount;
    }
    EXPECT_GT(runCount, 250);
}

}  // namespace
}  // namespace launchscope
