#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "data/names.h"
#include "data/program_run.h"
#include "engine/engine.h"
#include "gpu/builder/builder_fixture.h"

namespace launchscope {
namespace {

std::string readProgramFile(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(LAUNCHSCOPE_TEST_PROGRAMS "/" + name).rdbuf();
    return text.str();
}

Request makeProgramRequest(std::string text, std::vector<std::string> arguments = {}) {
    return {.file = KernelFile{.text = std::move(text)},
            .program = ProgramOptions{.arguments = std::move(arguments)},
            .backend = BackendChoice::Cpu,
            .timing = false};
}

std::vector<std::string> listErrorsAndWarnings(const LaunchResult& result) {
    std::vector<std::string> messages;
    for (const Finding& finding : result.findings) {
        if (finding.severity != Severity::Note) messages.push_back(finding.message);
    }
    return messages;
}

/// Returns the number of the line whose comment names `mistake`.
int findMarkedLine(const std::string& text, const std::string& mistake) {
    std::istringstream lines(text);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (const size_t comment = line.find(";  //");
            comment != std::string::npos && line.find(mistake, comment) != std::string::npos)
            return number;
    }
    return 0;
}

class WholeProgram : public builder::BuilderFixture {
protected:
    Engine engine;
};

TEST_F(WholeProgram, ReturnsTheErrorCodesOfNvidiasRuntime) {
    const LaunchResult result = engine.run(makeProgramRequest(readProgramFile("error_codes.cu")));
    EXPECT_EQ(result.program->standardOutput, readProgramFile("error_codes.txt"));
    EXPECT_EQ(result.verdict, Verdict::Wrong);
}

TEST_F(WholeProgram, PrintsWhatAGpuPrintsAndHasNoFalseFinding) {
    const LaunchResult result = engine.run(makeProgramRequest(readProgramFile("features.cu")));
    EXPECT_EQ(result.program->standardOutput, readProgramFile("features.txt"));
    EXPECT_EQ(result.program->exitStatus, 0);
    EXPECT_THAT(listErrorsAndWarnings(result), testing::IsEmpty());
    EXPECT_EQ(result.verdict, Verdict::Unchecked);
}

TEST_F(WholeProgram, FindsEachMistakeOnItsHostLineAndNoneInItsCorrection) {
    using enum FindingKind;
    const std::string text = readProgramFile("mistakes.cu");
    const std::vector<std::pair<std::string, FindingKind>> mistakes{
        {"stream race", StreamRace},           {"pinned in flight", InFlightAccess},
        {"managed in flight", InFlightAccess}, {"timer", Timer},
        {"bytes for elements", OutOfBounds},   {"short upload", UninitializedRead},
        {"host overrun", HostOverrun},         {"device overrun", InvalidCopy},
        {"device pointer", DevicePointer},     {"use after free", UseAfterFree},
        {"invalid launch", InvalidLaunch},     {"unsupported", Incomplete},
        {"constant", UninitializedRead},       {"short grid", Unwritten},
        {"host pointer", HostPointer},         {"unread input", UnreadInput},
        {"unused result", UnusedResult},       {"swapped copy", InvalidCopy},
        {"short download", ShortCopy},         {"double free", InvalidFree},
        {"printf overflow", PrintfOverflow},   {"exit", OutstandingWork}};
    for (const auto& [mistake, kind] : mistakes) {
        SCOPED_TRACE(mistake);
        const LaunchResult result = engine.run(makeProgramRequest(text, {mistake}));
        const auto found = std::ranges::find(result.findings, kind, &Finding::kind);
        ASSERT_NE(found, result.findings.end()) << testing::PrintToString(listErrorsAndWarnings(result));
        EXPECT_NE(found->severity, Severity::Note);
        EXPECT_EQ(found->hostLine, findMarkedLine(text, mistake)) << found->message;
        EXPECT_THAT(listErrorsAndWarnings(engine.run(makeProgramRequest(text, {mistake, "corrected"}))),
                    testing::IsEmpty());
    }
    EXPECT_THAT(listErrorsAndWarnings(engine.run(makeProgramRequest(text, {"partial output"}))),
                testing::IsEmpty());
}

TEST_F(WholeProgram, AKernelsErrorIsStickyFromTheNextSynchronization) {
    const LaunchResult result = engine.run(makeProgramRequest(R"(#include <cstdio>
        __global__ void store(int* out) { *out = 1; }
        int main() {
            store<<<1, 1>>>(nullptr);
            printf("%d ", cudaGetLastError());
            printf("%d ", cudaDeviceSynchronize());
            printf("%d ", cudaGetLastError());
            int* data;
            printf("%d", cudaMalloc(&data, 4));
        })"));
    EXPECT_EQ(result.program->standardOutput, "0 700 700 700");
    EXPECT_EQ(result.findings.at(0).kind, FindingKind::OutOfBounds);
}

TEST_F(WholeProgram, ThrustSortsReducesAndScans) {
    const LaunchResult result = engine.run(makeProgramRequest(R"(#include <thrust/device_vector.h>
        #include <thrust/scan.h>
        #include <thrust/sort.h>
        #include <cstdio>
        int main() {
            constexpr int kCount = 50000;
            std::vector<int> host(kCount);
            for (int i = 0; i < kCount; ++i) host[i] = i * 7919LL % kCount;
            thrust::device_vector<int> values(host.begin(), host.end());
            thrust::sort(values.begin(), values.end());
            thrust::copy(values.begin(), values.end(), host.begin());
            int misplacedCount = 0;
            for (int i = 0; i < kCount; ++i) misplacedCount += host[i] != i;
            printf("%d %d ", misplacedCount, thrust::reduce(values.begin(), values.end()));
            thrust::inclusive_scan(values.begin(), values.end(), values.begin());
            printf("%d", int(values.back()));
        })"));
    EXPECT_EQ(result.program->standardOutput, "0 1249975000 1249975000");
    EXPECT_THAT(listErrorsAndWarnings(result), testing::IsEmpty());
}

TEST_F(WholeProgram, AnyLaunchCanBeSelectedAndRunAgainWithAnotherGrid) {
    Request request = makeProgramRequest(R"(
        __global__ void increment(int* values) { ++values[blockIdx.x * blockDim.x + threadIdx.x]; }
        int main() {
            constexpr int kCount = 1 << 22;
            int* values;
            cudaMalloc(&values, kCount * sizeof(int));
            cudaMemset(values, 0, kCount * sizeof(int));
            for (int i = 0; i < 24; ++i) increment<<<2, 32>>>(values);
            cudaFree(values);
        })");
    const LaunchResult first = engine.run(request);
    EXPECT_EQ(first.trace->buffers[0].values.number(63), 1);
    EXPECT_TRUE(first.trace->buffers[0].unwritten.empty()) << "cudaMemset has written the other elements";
    ASSERT_EQ(first.program->launches.size(), 24);
    EXPECT_EQ(first.program->launches.back().result, nullptr) << "24 arrays of 16 MiB exceed the budget";

    request.program->selectedLaunch = 23;
    const LaunchResult last = engine.run(request);
    EXPECT_EQ(last.trace->buffers[0].name, "values");
    EXPECT_EQ(last.trace->buffers[0].values.number(63), 24);

    request.grid = GridChoice{Dim3{3}};
    const LaunchResult whatIf = engine.run(request);
    EXPECT_TRUE(whatIf.isWhatIf);
    EXPECT_EQ(whatIf.program, last.program);
    EXPECT_EQ(whatIf.trace->buffers[0].values.number(63), 24);
    EXPECT_EQ(whatIf.trace->buffers[0].values.number(64), 1);
}

}  // namespace
}  // namespace launchscope
