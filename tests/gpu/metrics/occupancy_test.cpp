#include "metrics/occupancy.h"

#include <gmock/gmock.h>

#include "compiler/nvrtc.h"
#include "support/error.h"

namespace launchscope {
namespace {

TEST(Occupancy, NamesEachLimiter) {
    const auto summary = [](const Occupancy& occupancy) {
        return std::pair(occupancy.blocks, occupancy.limiters.at(0));
    };
    EXPECT_THAT(summary(computeOccupancy(86, 256, {85})), testing::Pair(2, "registers"));
    EXPECT_THAT(summary(computeOccupancy(86, 1024, {16})), testing::Pair(1, "warps"));
    EXPECT_THAT(summary(computeOccupancy(90, 32, {16})), testing::Pair(32, "blocks"));
    EXPECT_THAT(summary(computeOccupancy(75, 128, {16, 20'000})), testing::Pair(3, "shared memory"));
    EXPECT_THAT(summary(computeOccupancy(80, 128, {16}, 100'000)), testing::Pair(1, "shared memory"));
    EXPECT_THAT(summary(computeOccupancy(75, 128, {16}, uint64_t{1} << 40)),
                testing::Pair(0, "shared memory"));
}

TEST(Occupancy, EveryArchitectureCanBeFilled) {
    for (const int architecture : listKnownArchitectures()) {
        EXPECT_EQ(computeOccupancy(parseArchitecture(formatArchitecture(architecture)), 256, {16}).fraction(),
                  1)
            << architecture;
    }
}

TEST(Occupancy, ComputeCapability107HasItsOwnLimits) {
    EXPECT_EQ(computeOccupancy(parseArchitecture("10.7"), 256, {16}).blocks, 4);
    const Occupancy smallBlocks = computeOccupancy(107, 32, {16});
    EXPECT_EQ(smallBlocks.blocks, 16);
    EXPECT_THAT(smallBlocks.limiters, testing::ElementsAre("blocks"));
    EXPECT_EQ(computeOccupancy(107, 32, {16}, 100'000).blocks, 2);
}

TEST(Occupancy, EveryArchitectureOfTheCompilerIsKnown) {
    EXPECT_THAT(compile::getSupportedArchitectures(), testing::IsSubsetOf(listKnownArchitectures()));
}

TEST(Occupancy, RefusesWhatNoKernelCanBe) {
    EXPECT_THROW(parseArchitecture("6.1"), InputError);
    EXPECT_THROW(computeOccupancy(86, 1025, {16}), InputError);
    EXPECT_THROW(computeOccupancy(86, 32, {256}), InputError);
}

}  // namespace
}  // namespace launchscope
