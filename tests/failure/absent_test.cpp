// Drivers and libraries that are missing, old or in use.

#include "failure/on_fake_gpu.h"
#include "gpu/source/user_kernel.h"
#include "support/shared_library.h"

namespace launchscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs `check` in a new process that lacks the library or function `name`, because a loaded library cannot
/// be hidden. `check` returns the message that the user sees.
void expectMessageWithoutLibrary(const char* name, const std::function<std::string(Engine&)>& check,
                                 const std::string& expectedMessage) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto runInChild = [&] {
        getFakeDriver().missing = {name};
        Engine engine;
        std::fputs(check(engine).c_str(), stderr);
        std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(runInChild(), testing::ExitedWithCode(0), HasSubstr(expectedMessage));
}

std::string expectInterpreterFallback(Engine& engine) {
    expectRunsOnInterpreter(engine);
    EXPECT_THAT(collectFailureMessages(engine, {.backend = BackendChoice::Gpu}),
                ElementsAre(HasSubstr(engine.getMachine().noGpuReason)));
    return engine.getMachine().noGpuReason;
}

std::string expectEventFallback(Engine& engine) {
    expectRunsOnGpu(engine);
    const auto timeline = engine.run(kStreamedRun).streams;
    EXPECT_EQ(timeline->method, "CUDA events");
    return timeline->noCuptiReason;
}

TEST_F(OnFakeGpu, ADriverThatIsMissingOrLacksAFunctionIsNamed) {
    expectMessageWithoutLibrary(kDriverFile, expectInterpreterFallback,
                                "no NVIDIA driver (libcuda.so.1 was not found)");
    expectMessageWithoutLibrary("cuDevicePrimaryCtxRelease_v2", expectInterpreterFallback,
                                "cannot be used: libcuda.so.1 is too old");
}

TEST_F(OnFakeGpu, ADriverWithoutAUsableGpuReportsTheReason) {
    const std::pair<FakeDriver, const char*> cases[] = {
        {{.failAt = 0, .error = CUDA_ERROR_STUB_LIBRARY}, "Toolkit's stub"},
        {{.failAt = 0, .error = CUDA_ERROR_NO_DEVICE}, "finds no GPU"},
        {{.failAt = 0, .error = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH}, "restart the machine"},
        {{.failAt = 0, .error = CUDA_ERROR_UNKNOWN}, "cuInit failed with error 999"},
        {{.failAt = 9, .error = CUDA_ERROR_UNKNOWN}, "cuDeviceGetAttribute failed"},
        {{.architectures = {}}, "finds no GPU"},
        {{.architectures = {61}}, "compute capability 6.1, and CUDA 13 needs 7.5"}};
    for (const auto& [driver, expectedMessage] : cases) {
        getFakeDriver() = driver;
        Engine engine;
        EXPECT_THAT(expectInterpreterFallback(engine), HasSubstr(expectedMessage));
    }
}

TEST_F(OnFakeGpu, TheFirstSupportedGpuIsTheDefault) {
    getFakeDriver().architectures = {61, 86};
    Engine engine;
    expectRunsOnGpu(engine);
    EXPECT_EQ(engine.run(kStreamedRun).gpu.value().index, 1);
    Request request = kStreamedRun;
    request.device = 0;
    EXPECT_THAT(collectFailureMessages(engine, request), ElementsAre(HasSubstr("Choose another device")));
}

TEST_F(OnFakeGpu, AnUnavailableGpuIsRetried) {
    getFakeDriver() = {.failAt = 0, .failingName = "Retain", .error = CUDA_ERROR_DEVICE_UNAVAILABLE};
    Engine engine;
    EXPECT_THAT(collectFailureMessages(engine, kStreamedRun),
                ElementsAre(HasSubstr("The interpreter ran it instead.")));
    expectRunsOnGpu(engine);
}

TEST_F(OnFakeGpu, AProhibitedComputeModeIsReported) {
    getFakeDriver().computeMode = CU_COMPUTEMODE_PROHIBITED;
    Engine engine;
    EXPECT_THAT(collectFailureMessages(engine, kStreamedRun),
                ElementsAre(HasSubstr("its compute mode is Prohibited")));
    expectRunsOnInterpreter(engine);
}

TEST_F(OnFakeGpu, AnOldDriverGetsPtxOfItsOwnVersion) {
    getFakeDriver().version = 12'020;
    Engine engine;
    expectRunsOnGpu(engine);
    EXPECT_THAT(getFakeDriver().lastPtx, HasSubstr(".version 8.2\n"));
}

TEST_F(OnFakeGpu, RejectedPtxNamesBothVersionsOnOneLine) {
    getFakeDriver() = {.version = 11'040, .rejectsPtx = true};
    Engine engine;
    EXPECT_THAT(collectFailureMessages(engine, kStreamedRun),
                ElementsAre(AllOf(HasSubstr("made for CUDA 11.4, rejects this PTX from CUDA 13"),
                                  HasSubstr("Unknown modifier). The interpreter runs all"))));
    expectRunsOnInterpreter(engine);
}

TEST_F(OnFakeGpu, TheGpuStaysUsableAfterRejectedPtx) {
    Engine engine;
    expectRunsOnGpu(engine);
    getFakeDriver().rejectsPtx = true;
    EXPECT_THAT(collectFailureMessages(engine, {.workload = "saxpy", .timing = false}),
                ElementsAre(HasSubstr("The interpreter ran it instead.")));
    getFakeDriver().rejectsPtx = false;
    expectRunsOnGpu(engine);
}

TEST_F(OnFakeGpu, WithoutNvrtcOnlyUserKernelsAreRejected) {
    const auto check = [](Engine& engine) {
        const std::vector<std::string> messages =
            collectFailureMessages(engine, makeFileRequest(kCopyKernel));
        expectRunsOnGpu(engine);
        // Once it is installed, no restart is needed.
        getFakeDriver().missing.clear();
        EXPECT_TRUE(engine.run(makeFileRequest(kCopyKernel)).trace);
        return messages.at(0);
    };
    expectMessageWithoutLibrary(kNvrtcFile, check,
                                "libnvrtc.so.13 was not found. This command adds it:\npython3 -m pip");
}

TEST_F(OnFakeGpu, WithoutCuptiEventsGiveTheTimeline) {
    expectMessageWithoutLibrary(kCuptiFile, expectEventFallback, "libcupti.so.13 was not found");
    for (const int kinds : {0, 1}) {
        getFakeDriver().allowedCuptiKindCount = kinds;
        Engine engine;
        EXPECT_EQ(expectEventFallback(engine), "another profiler is using CUPTI");
    }
    getFakeDriver().allowedCuptiKindCount = 2;
    Engine engine;
    EXPECT_EQ(expectEventFallback(engine), "CUPTI lost records");
}

}  // namespace
}  // namespace launchscope
