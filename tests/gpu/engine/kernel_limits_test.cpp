#include "execution/kernel_limits.h"

#include "gpu/engine/limit_kernels.h"
#include "gpu/source/user_kernel.h"
#include "serialization/recording.h"
#include "support/text.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

TEST(RegisterLimit, RejectsABlockUnlessLaunchBoundsLimitTheRegisters) {
    Engine engine;
    const LaunchResult rejected = engine.run(makeFileRequest(makeRegisterHeavyKernel(), "256", "1024"));
    ASSERT_EQ(rejected.verdict, Verdict::LaunchRejected);
    EXPECT_THAT(joinMessages(rejected), HasSubstr("error 701"));
    EXPECT_EQ(joinMessages(engine.run(rejected.findings[0].fixedRequest.value())), "");
    EXPECT_EQ(joinMessages(engine.run(
                  makeFileRequest(makeRegisterHeavyKernel("__launch_bounds__(1024)"), "256", "1024"))),
              "");
    EXPECT_EQ(
        engine.run(makeFileRequest(makeRegisterHeavyKernel("__launch_bounds__(128)"), "256", "256")).verdict,
        Verdict::LaunchRejected);
}

TEST(RegisterLimit, RoundsUpPerWarpAndPerSubPartition) {
    for (const auto& [registerCount, maxThreads] :
         {std::pair{64, 1024U}, {65, 896U}, {80, 768U}, {81, 640U}, {255, 256U}}) {
        LaunchResult result{.launch = {.block = {maxThreads}}};
        result.kernel.resources[kInterpreterArchitecture].registers = registerCount;
        EXPECT_FALSE(checkRegisters(result)) << registerCount;
        if (++result.launch.block.x > 1024) continue;
        EXPECT_THAT(checkRegisters(result).value().message,
                    HasSubstr(formatText("block of {} threads", maxThreads)));
    }
}

TEST(SharedMemoryOptIn, AllowsUpToTheArchitecturesLimit) {
    for (const std::string& setup :
         {makeOptInCall(232'448), replaceFirst(makeOptInCall(7), "7", "properties.sharedMemPerBlockOptin")}) {
        const LaunchResult result = Engine().run(makeFileRequest(makeSharedMemoryProgram(232'448, setup)));
        ASSERT_EQ(joinMessages(result), "");
        EXPECT_EQ(result.trace->buffers[0].values.number(0), 63);
        std::string bytes;
        writeRecording({result}, [&](std::string_view part) { bytes += part; });
        EXPECT_EQ(readRecording(bytes, "test").result.launch.sharedBytes, 232'448);
    }
}

TEST(SharedMemoryOptIn, IsRequiredAbove48KiB) {
    EXPECT_EQ(joinMessages(Engine().run(makeFileRequest(makeSharedMemoryProgram(49'152, "")))), "");
    for (const std::string& text :
         {makeSharedMemoryProgram(49'156, ""), makeSharedMemoryProgram(60'000, makeOptInCall(59'996)),
          makeSharedMemoryProgram(60'000, makeOptInCall(60'000, "other")),
          makeSharedMemoryProgram(60'000, makeOptInCall(300'000)),
          makeSharedMemoryProgram(232'452, makeOptInCall(232'452))}) {
        EXPECT_EQ(Engine().run(makeFileRequest(text)).verdict, Verdict::LaunchRejected) << text;
    }
}

}  // namespace
}  // namespace launchscope
