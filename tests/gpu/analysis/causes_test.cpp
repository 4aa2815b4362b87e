#include "analysis/analyse.h"
#include "engine/checks.h"
#include "engine/runner.h"
#include "gpu/source/user_kernel.h"
#include "source/file_cache.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using enum FindingKind;

constexpr const char* kImageKernel =
    R"(__global__ void dim(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + x] / 2;
})";

constexpr const char* kMirrorKernel = R"(__global__ void mirror(const float* in, float* out, int n) {
    __shared__ float tile[64];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    if (i < n) out[i] = tile[63 - t];
})";

/// A correct kernel and launch, and the edit or the launch that breaks it.
struct FaultCase {
    const char* name;
    const char* clean;
    const char* from;
    const char* to;
    FindingKind kind;
    const char* expectedText;
    const char* n = "1000";
    const char* block = "64";
    const char* faultyGrid = "auto";
    const char* faultyBlock = nullptr;
};

constexpr const char* kIndex = "blockIdx.x * blockDim.x + threadIdx.x";

const FaultCase kFaultCases[] = {
    {"GridRoundedDown", kCopyKernel, "", "", Unwritten, "15 blocks of 64 cover 960", "1000", "64", "15"},
    {"GridInBytes", kCopyKernel, "", "", OversizedGrid, "computed from the number of bytes", "1000", "64",
     "63"},
    {"NoBlockOffset", kCopyKernel, kIndex, "threadIdx.x", Race, "ignores blockIdx.x"},
    {"UnscaledBlock", kCopyKernel, " * blockDim.x", "", Race, "block offset is missing"},
    {"NoBoundsCheck", kCopyKernel, "if (i < n)", "", OutOfBounds, "no bounds check"},
    {"BoundsCheckOnWrongIndex", kCopyKernel, "i < n", "threadIdx.x < n", OutOfBounds,
     "tests the wrong index"},
    {"BoundsCheckOffByOne", kCopyKernel, "i < n", "i <= n", OutOfBounds, "one thread too many"},
    {"NoThreadIndex", kCopyKernel, "if (i < n)", "for (i = 0; i < n; ++i)", Race,
     "computes the whole output"},
    {"NoStore", kCopyKernel, "out[i] =", "float lost =", Unwritten, "writes nothing"},
    {"NegativeIndex", kCopyKernel, "in[i]", "in[i - 1]", OutOfBounds, "in[-1]"},
    {"NullPointer", kCopyKernel, "out[i]", "(n == 5 ? out : (float*)(size_t)(n - 1000))[i]", OutOfBounds,
     "outside every buffer"},
    {"Misaligned", kCopyKernel, "in[i]", "((float2*)(in + 1))->x * ((float2*)(in + 1))->y", Misaligned,
     "multiple"},
    {"LocalOverrun", kCopyKernel, "out[i] = in[i];", "{ volatile float own[4] = {}; out[i] = own[i % 5]; }",
     OutOfBounds, "local memory"},
    {"ReadAgainstWrite", kCopyKernel, "in[i]", "out[(i + 1) % n]", Race, "written and read"},
    {"InfiniteLoop", kCopyKernel, "if (i < n)",
     "for (int k = 0; k != 7; k += 2 * n) out[i % n] +=", LoopLimitExceeded, "does not end"},
    {"Launch1dOfKernel2d", kImageKernel, "", "", Unwritten, "2D but the launch is 1D", "76x62", "16x16", "19",
     "256"},
    {"ShortGrid2d", kImageKernel, "", "", Unwritten, "cover 64x48 of 76x62", "76x62", "16x16", "4x3"},
    {"SwappedGrid", kImageKernel, "", "", Unwritten, "grid's x and y are swapped", "76x62", "16x16", "4x5"},
    {"SwappedBoundsCheck", kImageKernel, "x < width && y < height", "y < width && x < height", Unwritten,
     "swapped in the bounds check", "76x62", "16x16"},
    {"SwappedIndex", kImageKernel, "x < width && y < height)\n        out[y * width + x] = in[y * width + x]",
     "y < width && x < height) out[x * width + y] = in[x * width + y]", Unwritten, "takes the row from x",
     "76x62", "16x16"},
    {"SharedRace", kMirrorKernel, "__syncthreads();", "", Race, "tile in shared memory"},
    {"SharedOverrun", kMirrorKernel, "63 - t", "64 - t", OutOfBounds, "tile[64]"},
    {"Uninitialised", kMirrorKernel, "tile[t] = i < n ? in[i] : 0;", "if (i < n) tile[t] = in[i];",
     UninitializedRead, "before any thread wrote"},
    {"NoDynamicShared", kMirrorKernel, "__shared__ float tile[64];", "extern __shared__ float tile[];",
     OutOfBounds, "no shared memory"},
    {"DifferentBarriers", kMirrorKernel, "__syncthreads();",
     "if (t < 32) { __syncthreads(); out[i % n] = 1; } else { out[i % n] = tile[t]; __syncthreads(); }",
     DivergentBarrier, "different barriers"},
};

class Causes : public testing::TestWithParam<FaultCase> {};

TEST_P(Causes, AreReportedOnlyForTheFaultyVariant) {
    const FaultCase& faultCase = GetParam();
    Engine engine;
    EXPECT_EQ(
        joinMessages(engine.run(makeFileRequest(faultCase.clean, faultCase.n, faultCase.block, "auto"))), "");

    Request request = makeFileRequest(
        replaceFirst(faultCase.clean, faultCase.from, faultCase.to), faultCase.n,
        faultCase.faultyBlock != nullptr ? faultCase.faultyBlock : faultCase.block, faultCase.faultyGrid);
    request.file->sharedBytes = 0;
    const LaunchResult result = engine.run(request);
    const auto found = std::ranges::find(result.findings, faultCase.kind, &Finding::kind);
    ASSERT_NE(found, result.findings.end()) << joinMessages(result);
    EXPECT_THAT(found->message, HasSubstr(faultCase.expectedText));
    const bool harmless = faultCase.kind == Unwritten || faultCase.kind == OversizedGrid;
    EXPECT_EQ(found->severity, harmless ? Severity::Warning : Severity::Error);
    if (found->fixedRequest) {
        EXPECT_EQ(
            std::ranges::count(engine.run(*found->fixedRequest).findings, faultCase.kind, &Finding::kind), 0);
    }
}

INSTANTIATE_TEST_SUITE_P(UserKernel, Causes, testing::ValuesIn(kFaultCases),
                         [](const auto& test) { return test.param.name; });

TEST(InferredSizes, DowngradeAnOverrunToAWarningThatStillPreventsTiming) {
    Request request = makeFileRequest(replaceFirst(kCopyKernel, "in[i]", "in[2 * i]"), "1000");
    const LaunchResult guessed = Engine().run(request);
    ASSERT_EQ(guessed.findings.size(), 1);
    EXPECT_EQ(guessed.findings[0].severity, Severity::Warning);
    EXPECT_THAT(guessed.findings[0].message, HasSubstr("The size of in, 1,000, is a guess."));
    EXPECT_FALSE(canRunUninstrumented(guessed));

    request.file->arguments["in"].value = "1000";
    EXPECT_EQ(Engine().run(request).findings.at(0).severity, Severity::Error);
    request.file->arguments["in"].value = "2000";
    EXPECT_EQ(joinMessages(Engine().run(request)), "");
}

TEST(BoundarySizes, FindBugsThatBlockMultiplesHide) {
    const std::string host = "\nint main() { int n = 1024; copy<<<n / 256, 256>>>(a, b, n); }";
    const RunLaunch run = makeLocalRunner().makeBlockingRun();
    const auto runAtBoundaries = [&](const Request& request) { return runBoundarySizes(request, run); };
    EXPECT_EQ(joinMessages(run(makeFileRequest(kCopyKernel + host), {})), "");
    EXPECT_THAT(joinMessages(runAtBoundaries(
                    makeFileRequest(kCopyKernel + replaceFirst(host, "n / 256", "(n + 255) / 256")))),
                "");
    EXPECT_THAT(joinMessages(runAtBoundaries(makeFileRequest(kCopyKernel + host))),
                HasSubstr("3 blocks of 256 cover 768 of 769"));
    EXPECT_THAT(joinMessages(runAtBoundaries(
                    makeFileRequest(replaceFirst(kImageKernel, "y < height", "y < width"), "64x64"))),
                HasSubstr("bounds check"));
}

std::optional<ExecutionResult> checkAsForGpu(const Request& request, CheckCoverage& checked) {
    source::FileCache cache;
    source::FilePlan plan = planFile(cache.compileFile(*request.file, {}), request);
    cache.fillBuffers(plan, request.expected, plan.invocation, {});
    PreflightResult preflight = checkBeforeGpu(plan.invocation, false, {});
    checked = preflight.coverage;
    return std::move(preflight.execution);
}

TEST(ChecksBeforeGpu, SampleALargeLaunchAndReportItsRace) {
    CheckCoverage checked;
    const auto checks = checkAsForGpu(
        makeFileRequest(replaceFirst(kMirrorKernel, "__syncthreads();", ""), "128000", "64"), checked);
    EXPECT_THAT(checked.sample, testing::AllOf(testing::SizeIs(19), testing::IsSupersetOf({0, 1998, 1999})));
    EXPECT_THAT(checked.message, HasSubstr("19 of 2,000 blocks"));
    ExecutionResult onGpu{.buffers = std::vector<BufferResult>(2)};
    onGpu = mergeChecks(checks.value_or(ExecutionResult{}), onGpu);
    EXPECT_EQ(std::ranges::count(onGpu.faults, Race, &Fault::kind), 1);
}

TEST(ChecksBeforeGpu, StopABarrierLoopThatWaitsOnMemory) {
    CheckCoverage checked;
    const std::string spin = replaceFirst(kMirrorKernel, "__syncthreads();",
                                          "while (tile[t] >= 0) { tile[t] += 1; __syncthreads(); }");
    EXPECT_FALSE(
        checkAsForGpu(makeFileRequest(replaceFirst(spin, "tile[64]", "tile[1024]"), "1024", "1024"), checked)
            .value_or(ExecutionResult{})
            .complete);
    EXPECT_TRUE(checked.all);
}

}  // namespace
}  // namespace launchscope
