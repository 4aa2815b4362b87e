#include "failure/on_fake_gpu.h"
#include "gpu/source/user_kernel.h"

namespace launchscope {
namespace {

/// Returns a request for the fake GPU with 4,000 blocks, too many to interpret without a reason.
Request makeWarpRequest(const std::string& body) {
    Request request = makeFileRequest("__global__ void k(int* out) { int t = threadIdx.x, v = t;\n" + body +
                                          "\nout[blockIdx.x * 32 + t] = v; }",
                                      "128000", "32");
    request.backend = BackendChoice::Gpu;
    getFakeDriver().failingName = "cuLaunchKernel";
    getFakeDriver().callCount = 0;
    return request;
}

TEST_F(OnFakeGpu, AWarpDeadlockInAnyBlockIsAnErrorAndLaunchesNothing) {
    for (const std::string body :
         {"if (t < 8) __syncwarp(); __syncthreads();",
          "if (t < 8) v = __shfl_sync(~0u, v, 0); __syncthreads();",
          "if (t % 2) v = __ballot_sync(~0u, t > 4); else v = __shfl_sync(~0u, v, 0);",
          "if (t < 16) __syncwarp(0x1ffff); else __syncwarp(0xffff0001);",
          "v = __shfl_sync(t < 16 ? ~0u : 0xffff0001, v, 0);",
          "v = __match_any_sync(t < 16 ? ~0u : 0xffff0000, v); __syncthreads();"}) {
        const LaunchResult result = Engine().run(makeWarpRequest("if (blockIdx.x == 777) {" + body + "}"));
        ASSERT_FALSE(result.findings.empty()) << body;
        EXPECT_EQ(result.findings[0].kind, FindingKind::WarpDeadlock) << body;
        EXPECT_EQ(result.findings[0].severity, Severity::Error);
        EXPECT_EQ(result.findings[0].line, 2);
        EXPECT_EQ(getFakeDriver().callCount, 0) << body;
    }
}

TEST_F(OnFakeGpu, MatchingWarpPrimitivesReachTheGpu) {
    for (const char* body :
         {"if (t < 8) __syncwarp(0xff); __syncthreads();", "if (t < 8) __syncwarp();",
          "v = __shfl_xor_sync(0xffffu << (t & 16), v, 1); __syncthreads();",
          "if (t % 2) v = __shfl_sync(~0u, v, 0); else v = 7 * __shfl_sync(~0u, -v, 1); __syncthreads();"}) {
        EXPECT_TRUE(Engine().run(makeWarpRequest(body)).gpu) << body;
        EXPECT_GT(getFakeDriver().callCount, 0) << body;
    }
}

TEST_F(OnFakeGpu, AKernelThatCannotBeCheckedForAWarpDeadlockIsRejected) {
    EXPECT_THROW(Engine().run(makeWarpRequest("v = clock(); if (t < 8) __syncwarp(); __syncthreads();")),
                 InputError);
    EXPECT_EQ(getFakeDriver().callCount, 0);
    EXPECT_TRUE(Engine().run(makeWarpRequest("v = __shfl_sync(~0u, (int)clock(), 0);")).gpu);
}

}  // namespace
}  // namespace launchscope
