// Each allocation and each call to the driver fails in turn.

#include <atomic>

#include "failure/on_fake_gpu.h"

namespace launchscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Counts down with each allocation, and fails the one that takes it from 0.
std::atomic<int64_t> allocationsLeft = -1;

void countAllocation() {
    if (FakeCall::depth == 0 && allocationsLeft-- == 0) throw std::bad_alloc();
}

/// Runs `check` on a fresh engine for each call whose name contains `plan.failing`, and returns their number.
int64_t failEachCall(const FakeDriver& plan, const Request& request,
                     const std::function<void(Engine&, const std::vector<std::string>&)>& check) {
    for (int64_t call = 0; !testing::Test::HasFailure(); ++call) {
        SCOPED_TRACE(call);
        getFakeDriver() = {};
        {
            Engine engine;
            engine.getMachine();
            getFakeDriver() = plan;
            getFakeDriver().failAt = call;
            const std::vector<std::string> messages = collectFailureMessages(engine, request);
            if (!getFakeDriver().hasFailed) return call;
            check(engine, messages);
        }
        EXPECT_EQ(getFakeDriver().describeLeaks(), "");
    }
    return 0;
}

TEST_F(OnFakeGpu, EachAllocationOfDeviceOrPinnedMemoryMayFail) {
    const Request updatesInPlace{
        .workload = "saxpy", .n = Dim3{300'000}, .memory = HostMemory::Mapped, .cpuTimes = false};
    for (const Request& request : {kStreamedRun, updatesInPlace}) {
        const auto check = [&](Engine& engine, const std::vector<std::string>& messages) {
            EXPECT_THAT(messages, ElementsAre(AllOf(HasSubstr("Fake GPU"), HasSubstr("out of memory"))));
            expectRunsOnGpu(engine);
        };
        EXPECT_GE(failEachCall({.failingName = "Alloc"}, request, check), 12);
    }
}

TEST_F(OnFakeGpu, TheContextMayBeLostAtAnyCall) {
    const auto check = [](Engine& engine, std::vector<std::string> messages) {
        // Only a later call can detect a failure in a destructor.
        if (messages.empty()) messages = collectFailureMessages(engine, kStreamedRun);
        EXPECT_THAT(messages, ElementsAre(AllOf(HasSubstr("error 700"), HasSubstr("interpreter"))));
        expectRunsOnInterpreter(engine);
    };
    const FakeDriver plan{.error = CUDA_ERROR_ILLEGAL_ADDRESS, .isSticky = true};
    EXPECT_GE(failEachCall(plan, kStreamedRun, check), 200);
}

TEST_F(OnFakeGpu, AContextLossInACancelledRunIsReportedByTheNextRun) {
    getFakeDriver() = {
        .failAt = 0, .failingName = "cuLaunchKernel", .error = CUDA_ERROR_ILLEGAL_ADDRESS, .isSticky = true};
    Engine engine;
    const std::stop_source stop;
    EXPECT_THROW(
        engine.run(kStreamedRun, {stop.get_token()}, [&](const LaunchResult&) { stop.request_stop(); }),
        Cancelled);
    EXPECT_THAT(collectFailureMessages(engine, kStreamedRun),
                ElementsAre(HasSubstr("until the program is restarted")));
    expectRunsOnInterpreter(engine);
}

TEST_F(OnFakeGpu, ALaunchOverTheFreeMemoryIsRejectedBeforeAllocation) {
    getFakeDriver().freeBytes = 1 << 22;
    Engine engine;
    EXPECT_THAT(collectFailureMessages(engine, {.n = Dim3{1 << 20}}),
                ElementsAre(HasSubstr("has 4 MiB free")));
    expectRunsOnGpu(engine);
}

TEST_F(OnFakeGpu, HostMemoryMayRunOutAnywhere) {
    for (const BackendChoice backend : {BackendChoice::Cpu, BackendChoice::Gpu}) {
        Request request = kStreamedRun;
        request.backend = backend;
        int failures = 0;
        for (int64_t allocation = 0; !HasFailure(); allocation += 1 + allocation / 40) {
            SCOPED_TRACE(allocation);
            Engine engine;
            allocationsLeft = allocation;
            const std::vector<std::string> messages = collectFailureMessages(engine, request);
            if (allocationsLeft.exchange(-1) >= 0) break;
            // A stream that reads the system's limits swallows the failure, and the run goes on.
            EXPECT_THAT(messages,
                        testing::AnyOf(testing::IsEmpty(), ElementsAre(HasSubstr("not enough host memory"))));
            failures += static_cast<int>(messages.size());
            EXPECT_THAT(collectFailureMessages(engine, request), testing::IsEmpty());
        }
        EXPECT_GE(failures, 100);
    }
}

}  // namespace

// Operator new, plain and aligned, as the linker's --wrap names them.
extern "C" {
void* realNew(size_t bytes) asm("__real__Znwm");
void* realAlignedNew(size_t bytes, std::align_val_t alignment) asm("__real__ZnwmSt11align_val_t");
void* wrappedNew(size_t bytes) asm("__wrap__Znwm");
void* wrappedAlignedNew(size_t bytes, std::align_val_t alignment) asm("__wrap__ZnwmSt11align_val_t");

void* wrappedNew(size_t bytes) {
    countAllocation();
    return realNew(bytes);
}

void* wrappedAlignedNew(size_t bytes, std::align_val_t alignment) {
    countAllocation();
    return realAlignedNew(bytes, alignment);
}
}

}  // namespace launchscope
