#pragma once

#include <gmock/gmock.h>

#include "engine/engine.h"
#include "failure/fake_driver.h"
#include "support/error.h"

namespace launchscope {

/// Every pass runs, with two streams and pinned memory.
inline const Request kStreamedRun{
    .n = Dim3{64}, .block = Dim3{32}, .streams = 2, .memory = HostMemory::Pinned, .cpuTimes = false};

class OnFakeGpu : public testing::Test {
protected:
    void SetUp() override { getFakeDriver() = {}; }
    void TearDown() override { EXPECT_EQ(getFakeDriver().describeLeaks(), ""); }
};

/// Runs `request`, and returns its notices or the message of its InputError.
inline std::vector<std::string> collectFailureMessages(Engine& engine, const Request& request) try {
    const LaunchResult result = engine.run(request);
    if (!result.gpu) {
        EXPECT_EQ(result.verdict, Verdict::Correct) << "on the interpreter";
    }
    return result.notices;
} catch (const InputError& error) {
    return {error.what()};
}

inline void expectRunsOnGpu(Engine& engine, const Request& request = kStreamedRun) {
    const LaunchResult result = engine.run(request);
    EXPECT_TRUE(result.gpu && result.timings.gpuTotal && result.streams && result.blocks);
    EXPECT_THAT(result.notices, testing::IsEmpty());
}

inline void expectRunsOnInterpreter(Engine& engine) {
    const LaunchResult result = engine.run(kStreamedRun);
    EXPECT_FALSE(result.gpu);
    EXPECT_EQ(result.verdict, Verdict::Correct);
    EXPECT_THAT(result.notices, testing::IsEmpty());
}

}  // namespace launchscope
