#include "engine/runner.h"
#include "gpu/source/user_kernel.h"
#include "metrics/verdict.h"
#include "serialization/recording.h"
#include "source/file_cache.h"
#include "support/text.h"

namespace launchscope {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kUnguardedCopy = replaceFirst(kCopyKernel, "if (i < n)", "");
constexpr const char* kCoveringLaunch = "copy<<<(n + 127) / 128, 128>>>(a, b, n);";

/// Returns a program whose main runs `setup`, allocates n floats for a and b, and runs `launch`.
std::string makeProgram(const std::string& kernel, const std::string& setup, const std::string& launch) {
    return kernel + "\nint main(int argc, char** argv) {\n" + setup +
           "\nfloat *a, *b; cudaMalloc(&a, n * sizeof(float)); cudaMalloc((void**)&b, 4 * n);\n" + launch +
           "\n}";
}

source::FilePlan planRequest(const Request& request) {
    source::FileCache cache;
    return planFile(cache.compileFile(*request.file, {}), request);
}

int64_t countErrors(const LaunchResult& result) {
    return std::ranges::count(result.findings, Severity::Error, &Finding::severity);
}

DataFilePtr makeZeros(uint64_t count) {
    return std::make_shared<DataFile>(
        DataFile{.name = "zeros", .shape = {count}, .values = std::vector<double>(count)});
}

TEST(HostCode, KeepsAConstantGridAtAnyN) {
    const std::string text = makeProgram(kCopyKernel, "int n = 300;", "copy<<<3, 128>>>(a, b, n);");
    Request withInput = makeFileRequest(text);
    withInput.inputs = {makeZeros(900)};
    for (const Request& request : {makeFileRequest(text, "900"), withInput}) {
        const LaunchResult result = Engine().run(request);
        EXPECT_EQ(result.launch.grid, Dim3{3});
        EXPECT_THAT(joinMessages(result), HasSubstr("3 blocks of 128 cover 384 of 900"));
    }
    EXPECT_THAT(joinMessages(runBoundarySizes(makeFileRequest(text), makeLocalRunner().makeBlockingRun())),
                HasSubstr("cover 384 of 385"));
    EXPECT_EQ(Engine().run(makeFileRequest(text, "900", "", "auto")).launch.grid, Dim3{8});
}

TEST(HostCode, ResizesAGridThatIsComputedFromTheSize) {
    const std::string setup = "const int rows = 4, columns = 64, n = rows * columns;";
    const std::string launch = "copy<<<rows * columns / 128, 128>>>(a, b, n);";
    EXPECT_EQ(
        planRequest(makeFileRequest(makeProgram(kCopyKernel, setup, launch), "900")).invocation.launch.grid,
        Dim3{8});
}

TEST(HostCode, ReportsAShortGridAsAnErrorOnlyIfNothingElseCompletesTheOutput) {
    const std::string launch = "copy<<<n / 128, 128>>>(a, b, n);";
    EXPECT_EQ(countErrors(Engine().run(makeFileRequest(makeProgram(kCopyKernel, "int n = 300;", launch)))),
              1);
    const std::string pairwise = replaceFirst(kCopyKernel, "in[i]", "in[2 * i] + in[2 * i + 1]");
    for (const std::string& text :
         {makeProgram(kCopyKernel, "int n = 300;", launch + "copy<<<1, 44>>>(a2, b2, 44);"),
          makeProgram(pairwise, "int n = 256;", "copy<<<1, 128>>>(a, b, n);")}) {
        const LaunchResult result = Engine().run(makeFileRequest(text));
        EXPECT_THAT(joinMessages(result), HasSubstr("never written"));
        EXPECT_EQ(countErrors(result), 0) << text;
    }
}

TEST(HostCode, RunsTheFilesNAndReportsItsOverrunAsAnError) {
    const LaunchResult result =
        Engine().run(makeFileRequest(makeProgram(kUnguardedCopy, "int n = 200000;", kCoveringLaunch)));
    EXPECT_EQ(result.launch.n, Dim3{200'000});
    ASSERT_EQ(countErrors(result), 2) << joinMessages(result);
    EXPECT_EQ(result.findings[0].count, 64);
    EXPECT_THAT(result.fileComparison.settings, IsEmpty());
    EXPECT_EQ(std::ranges::count(result.kernel.arguments, true, &ArgumentInfo::guessed), 0);
}

TEST(HostCode, KeepsTheRemainderOfAnNThatIsTooSlow) {
    const std::string allPairs =
        replaceFirst(kCopyKernel, "out[i] = in[i];", "for (int j = 0; j < n; ++j) out[i] += in[j];");
    for (const auto& [kernel, n] :
         {std::pair<std::string, uint64_t>{kCopyKernel, 2'000'000'003}, {allPairs, 1'000'003}}) {
        const source::FilePlan plan = planRequest(makeFileRequest(
            makeProgram(kernel, formatText("int n = {};", n), "copy<<<(n + 95) / 96, 96>>>(a, b, n);")));
        const Launch& launch = plan.invocation.launch;
        EXPECT_LT(launch.n.x, n / 16);
        EXPECT_EQ(launch.n.x % 96, n % 96);
        EXPECT_EQ(launch.grid.x, divideRoundingUp(launch.n.x, 96));
        const LaunchResult result{
            .request = makeFileRequest(""), .launch = launch, .fileComparison = plan.comparison};
        EXPECT_THAT(listUncheckedParts(result),
                    Contains(HasSubstr(formatGroupedInteger(n) + ", is too slow")));
    }
}

TEST(HostCode, TreatsAValueBehindABranchLoopOrCallAsUnknown) {
    const std::string helpers =
        "void readSize(int& size);\nint limit = 300;\nvoid configure() { limit = 256; }\n";
    for (const char* setup :
         {"int n = 256; if (argc > 5) n = 300;", "int n = 256; if (argc > 5) { n = 300; }",
          "int n; if (argc) n = 256; else n = 300;", "int n = 300; while (n % 128) ++n;",
          "int n = 256; for (int k = 1; k < argc; ++k) n = 300;", "int n = 300; n--;",
          "int n = atoi(argv[1]);", "int n = 300; readSize(n);", "int n = 300; undeclared(argv, n);",
          "int n = 300; scanf(\"%d\", &n);", "int m, n = 300; std::cin >> m >> n;",
          "int n = 256; argc > 5 && (n = 300);", "int n = 256; switch (argc) { case 5: n = 300; }",
          "int n; int& alias = n; n = 300; alias = 256;", "configure(); int n = limit;",
          "int n = 256; auto grow = [&] { n = 300; };"}) {
        const LaunchResult result =
            Engine().run(makeFileRequest(makeProgram(helpers + kUnguardedCopy, setup, kCoveringLaunch)));
        EXPECT_EQ(countErrors(result), 0) << setup;
        EXPECT_THAT(result.fileComparison.settings, Contains(SettingDifference{"n", std::nullopt, "1000"}))
            << setup;
    }
}

TEST(HostCode, KnowsAValueThatOnlyPassesByValue) {
    for (const char* setup : {"int n = 300; fill(argv, n);", "const int n = 300; undeclared(n);",
                              "int n = 300; std::vector<float> x(n), y(n, 1); printf(\"%d\", n);",
                              "int n = 300; for (int k = 0; k < n; ++k) { x[n] = k; }"}) {
        const std::string text =
            makeProgram("void fill(char** p, int count);\n" + kUnguardedCopy, setup, kCoveringLaunch);
        EXPECT_EQ(countErrors(Engine().run(makeFileRequest(text))), 2) << setup;
    }
}

TEST(HostCode, DoesNotRejectALaunchOverAnUnknownValue) {
    for (const char* launch :
         {"int t = 128; if (t > 1024) t = 4096; copy<<<(n + t - 1) / t, t>>>(a, b, n);",
          "if (n <= 1024) copy<<<1, n>>>(a, b, n);", "if (n > 1024) {} else { copy<<<1, n>>>(a, b, n); }",
          "for (int t = 2048; t > 32; t /= 2) { if (t > 1024) continue; copy<<<n / t, t>>>(a, b, n); }",
          "n = atoi(argv[1]); copy<<<n / 1024, 1024>>>(a, b, n);"}) {
        const LaunchResult result =
            Engine().run(makeFileRequest(makeProgram(kCopyKernel, "int n = 4096;", launch)));
        EXPECT_EQ(countErrors(result), 0) << launch << joinMessages(result);
    }
    const std::string literal = makeProgram(kCopyKernel, "int n = 4096;", "copy<<<1, n>>>(a, b, n);");
    EXPECT_EQ(Engine().run(makeFileRequest(literal)).verdict, Verdict::LaunchRejected);
}

TEST(HostCode, ReportsAnOverrunThroughGeneratedIndicesAsAWarning) {
    const LaunchResult result = Engine().run(makeFileRequest(R"(
        __global__ void gather(const int* keys, const float* table, float* out) { out[threadIdx.x] = table[keys[threadIdx.x]]; }
        int main() { cudaMalloc(&k, 256); cudaMalloc(&t, 16); cudaMalloc(&o, 256); gather<<<1, 64>>>(k, t, o); })"));
    EXPECT_THAT(joinMessages(result), HasSubstr("depends on buffer contents"));
    EXPECT_EQ(countErrors(result), 0);
}

TEST(HostCode, RunsALongLoopWithAKnownStepCountToItsEnd) {
    for (const char* text : {R"(__global__ void spin(int* out, int steps) {
                                    for (int k = 0; k < steps; ++k) { __syncthreads(); __syncthreads(); }
                                    out[threadIdx.x] = 1;
                                }
                                int main() { spin<<<1, 1024>>>(out, 36000); })",
                             R"(__global__ void iterate(float* out, int steps) {
                                    float x = 0;
                                    #pragma unroll 1
                                    for (int k = 0; k < steps; ++k) x = x / 2 + 1;
                                    out[threadIdx.x] = x;
                                }
                                int main() { iterate<<<1, 2>>>(out, 4300000); })"})
        EXPECT_EQ(joinMessages(Engine().run(makeFileRequest(text))), "");
}

TEST(HostCode, StoresTheSettingsThatDifferInARecording) {
    Request request = makeFileRequest(makeProgram(kCopyKernel, "int n = 300;", kCoveringLaunch), "", "", "7");
    request.file->arguments["out"].value = "400";
    std::string bytes;
    writeRecording({Engine().run(request)}, [&](std::string_view part) { bytes += part; });
    EXPECT_THAT(readRecording(bytes, "test").result.fileComparison.settings,
                Contains(SettingDifference{"grid", "3", "7"}));
    EXPECT_THAT(describeFileDifferences(readRecording(bytes, "test").result),
                HasSubstr("size of out is 400 (file: 300)"));
}

TEST(Verdict, IsNeverCorrectBesideAnError) {
    Request request = makeFileRequest(kUnguardedCopy, "", "64");
    request.inputs = {request.expected = makeZeros(10)};
    LaunchResult overrun = Engine().run(request);
    EXPECT_EQ(overrun.verdict, Verdict::Wrong);
    EXPECT_FALSE(hasValueError(overrun));
    EXPECT_EQ(Engine()
                  .run({.workload = "add3", .block = Dim3{8}, .backend = BackendChoice::Cpu, .timing = false})
                  .verdict,
              Verdict::Wrong);

    overrun.verdict = Verdict::Correct;
    std::string bytes;
    writeRecording({overrun}, [&](std::string_view part) { bytes += part; });
    EXPECT_EQ(readRecording(bytes, "test").result.verdict, Verdict::Wrong);
}

TEST(Verdict, OfBoundarySizesKeepsAnErrorOfTheRequestItself) {
    Request request = makeFileRequest(replaceFirst(kCopyKernel, "in[i]", "in[i] + 1"));
    request.inputs = {request.expected = makeZeros(10)};
    EXPECT_EQ(runBoundarySizes(request, makeLocalRunner().makeBlockingRun()).verdict, Verdict::Wrong);
}

}  // namespace
}  // namespace launchscope
