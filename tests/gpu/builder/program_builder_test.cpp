#include "builder/program_builder.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "builder/program_process.h"
#include "builder/source_tree.h"
#include "compiler/toolkit.h"
#include "gpu/builder/builder_fixture.h"
#include "runtime/protocol.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using ProgramBuilder = BuilderFixture;

Request makeProgramRequest(const std::string& name, const std::string& text) {
    return {.file = KernelFile{name, text}, .program = ProgramOptions{}};
}

SourceError getBuildError(const Request& request) {
    try {
        buildProgram(request, {});
    } catch (const SourceError& error) {
        return error;
    }
    return {"The build succeeded.", {{}}};
}

/// Returns "function file:line" for the innermost frame in the user's files.
std::string describeRuntimeCall(const BuiltProgram& program, const runtime::Call& call) {
    for (const uint64_t address : call.returnAddresses) {
        const auto next = std::ranges::lower_bound(program.lineTable, address, {}, &LineTableEntry::address);
        if (next == program.lineTable.begin() || next[-1].location.line == 0) continue;
        const SourceLine location = next[-1].location;
        return formatText("{} {}:{}", call.name, program.sources[location.file].name, location.line);
    }
    return call.name;
}

/// Runs `program`, and returns 0 from each of its calls.
ProgramOutcome runWithMockEngine(const BuiltProgram& program, const ProgramOptions& options,
                                 std::vector<std::string>& calls) {
    std::array ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const FileDescriptor engineEnd(ends[0]);
    const FileDescriptor programEnd(ends[1]);
    const FileDescriptor memory(memfd_create("shared", MFD_CLOEXEC));
    ProgramProcess process(program, options, std::array{programEnd.get(), memory.get()});
    for (runtime::Call call{}; process.waitUntilReadable(engineEnd.get(), {});) {
        recv(engineEnd.get(), &call, sizeof call, MSG_WAITALL);
        calls.push_back(describeRuntimeCall(program, call));
        const runtime::Command command{runtime::CommandKind::Return};
        send(engineEnd.get(), &command, sizeof command, MSG_NOSIGNAL);
    }
    return process.finish(false, {});
}

TEST_F(ProgramBuilder, BuildsSeveralSourcesWithLinesAndCachesThem) {
    Request request = makeProgramRequest("my lab.cu", R"(%%writefile lab.cu
#include "../common/memory.h"
#include <wb.h>
#define SIZE 1
extern "C" int getAnswer(void);
__global__ void fill(int* out) { int unused; *out = SIZE; }
int main() {
    fill<<<1, 1>>>(allocate());
    cudaThreadSynchronize();
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, 0);
    cudaMemPrefetchAsync(&properties, 4, 0, 0);
    cudaMemAdvise(&properties, 4, cudaMemAdviseSetReadMostly, cudaCpuDeviceId);
    printf("%d %d %d %d", SIZE, OWN_WB, getAnswer(), properties.clockRate);
    return cudaThreadExit();
})");
    request.file->headers = {
        {"../common/memory.h", "inline int* allocate() {\nint* p = 0; cudaMalloc(&p, 4);\nreturn p; }"},
        {"wb.h", "#include <stdio.h>\n#define OWN_WB 2\nint cudaThreadExit() { return 9; }"}};
    request.file->defines = {"SIZE=(0,5)"};
    request.program->otherSources = {{"answer.c", "int getAnswer(void) { int class = 42; return class; }"}};
    const BuiltProgram program = buildProgram(request, {});
    ASSERT_EQ(program.sources.size(), 4);
    EXPECT_EQ(program.sources[1].name, "answer.c");
    EXPECT_THAT(program.warnings, Contains(testing::Field(&Diagnostic::line, 6)));
    EXPECT_TRUE(readRegularFile(program.executable)->contains(formatText("\"{}\"", program.sourcePaths[0])));
    EXPECT_EQ(program.lineTable.back().location.line, 0);

    std::vector<std::string> calls;
    const ProgramOutcome outcome = runWithMockEngine(program, {}, calls);
    EXPECT_EQ(outcome.standardOutput, "5 2 42 0");
    EXPECT_EQ(outcome.exitStatus, 9);
    EXPECT_THAT(calls, testing::IsSupersetOf(
                           {"cudaMalloc ../common/memory.h:2", "__cudaLaunchKernel my lab.cu:8",
                            "cudaDeviceSynchronize my lab.cu:9", "cudaDeviceGetAttribute my lab.cu:11",
                            "cudaMemPrefetchAsync my lab.cu:12", "cudaMemAdvise my lab.cu:13"}));

    const BuiltProgram cached =
        buildProgram(request, {.progress = [](std::string_view, double) { ADD_FAILURE(); }});
    EXPECT_EQ(cached.executable, program.executable);
    EXPECT_EQ(cached.warnings, program.warnings);
}

TEST_F(ProgramBuilder, RebuildsAfterAChangeOrDamageAndWithoutASandbox) {
    Request request = makeProgramRequest("main.c", "int main(void) { return STATUS; }");
    request.program->isSandboxDisabled = true;
    std::vector<std::string> calls;
    for (const int status : {3, 4, 3}) {
        request.file->defines = {formatText("STATUS={}", status)};
        const BuiltProgram program = buildProgram(request, {});
        EXPECT_EQ(runWithMockEngine(program, *request.program, calls).exitStatus, status);
        std::filesystem::remove(program.executable);
    }
}

TEST_F(ProgramBuilder, CompileErrorsHaveLinesAndNoScratchPaths) {
    Request request = makeProgramRequest("lab.cu", "int main() {\n    return missing;\n}");
    request.program->otherSources = {{"other.cpp", "\n\n#include \"absent.h\""}};
    const SourceError error = getBuildError(request);
    EXPECT_THAT(error.what(), HasSubstr("lab.cu:2: error: identifier \"missing\" is undefined"));
    EXPECT_THAT(error.what(), HasSubstr("other.cpp:3: absent.h: No such file"));
    EXPECT_THAT(error.what(), testing::AllOf(Not(HasSubstr("/")), testing::EndsWith("--mode kernel.")));
    ASSERT_EQ(error.diagnostics.size(), 2);
    EXPECT_EQ(error.diagnostics[0].line, 2);
    EXPECT_EQ(error.diagnostics[1].line, 0);
}

TEST_F(ProgramBuilder, LinkErrorsNameTheSymbol) {
    const SourceError error =
        getBuildError(makeProgramRequest("lab.cpp", "void absent();\nvoid call() { absent(); }"));
    EXPECT_THAT(error.what(), HasSubstr("no main function"));
    EXPECT_THAT(error.what(), HasSubstr("lab.cpp:2: error: undefined reference to `absent()'"));
    EXPECT_THAT(error.what(), Not(HasSubstr("/")));
}

TEST_F(ProgramBuilder, CompilerReadsOnlyTheRequestsHeaders) {
    const std::string path = cacheRoot.getPath() / "private.h";
    writeFile(path, "#error private text");
    Request request = makeProgramRequest("lab.c", formatText("#include \"{}\"", path));
    EXPECT_THAT(getBuildError(request).what(), HasSubstr("No such file"));
    request.file->headerErrors[path] = "It is outside the repository.";
    const SourceError error = getBuildError(request);
    EXPECT_THAT(error.what(), HasSubstr("It is outside the repository."));
    EXPECT_EQ(error.diagnostics[0].line, 1);
}

TEST_F(ProgramBuilder, NamesStayInTheBuildDirectory) {
    Request request = makeProgramRequest("../$(a).cu", "#include \"a.h\"");
    request.file->headers = {{"../../b.h", ""}, {"/c.h", ""}, {"d/../../../e.h", ""}, {"a.h", "int a;"}};
    request.program->otherSources = {{"..", "#include \"a.h\"", {{"a.h", "int b;"}}}};
    const SourceTree tree = makeSourceTree(request);
    EXPECT_EQ(tree.files.size(), 7);
    for (const auto& [path, text] : tree.files)
        EXPECT_TRUE(isContainedPath(path) && !path.contains('$')) << path;
}

TEST_F(ProgramBuilder, RunPathLeadsToTheToolkitOfTheBuild) {
    EXPECT_TRUE(std::ranges::any_of(getLoaderToolkitRoots(), [](const std::filesystem::path& root) {
        return std::filesystem::exists(root / "bin/nvcc");
    }));
}

TEST_F(ProgramBuilder, QueriesRegistersAndSharedMemory) {
    const std::string ptx = R"(.version 8.0
.target sm_75
.address_size 64
.visible .entry other() { ret; }
.visible .entry store() { .shared .align 4 .b8 tile[256]; st.volatile.shared.u32 [tile], 1; ret; })";
    const std::optional<KernelResources> resources = queryResources({}, ptx, "store", 90, {});
    ASSERT_TRUE(resources);
    EXPECT_GT(resources->registers, 0);
    EXPECT_EQ(resources->sharedBytes, 256);
    EXPECT_EQ(queryResources({}, ptx, "other", 90, {}).value().sharedBytes, 0);
    EXPECT_FALSE(queryResources({}, "not PTX", "store", 90, {}));
}

TEST_F(ProgramBuilder, SuppliedHeadersReadAndCheckCourseData) {
    const BuiltProgram program = buildProgram(makeProgramRequest("lab.cpp", R"(#include <wb.h>
#include <helper_functions.h>
#include "../common/helper_cuda.h"
int main(int argc, char** argv) {
    wbArg_t args = wbArg_read(argc, argv);
    checkCudaErrors(cudaFree(0));
    if (args.type) return !wbSolution(args, wbImport(wbArg_getInputFile(args, 0)));
    int rows, columns;
    wbTime_start(IO, "Import");
    float* values = (float*)wbImport(wbArg_getInputFile(args, 0), &rows, &columns);
    wbTime_stop(IO, "Import");
    wbLog(TRACE, "Shape ", rows, "x", columns);
    wbSolution(args, values, rows, columns);
})"),
                                              {});
    ProgramOptions options{
        .inputFiles = {makeInputFile("a.raw", "2 2\r\n1.001 2.\r\n3 4"),
                       makeInputFile("b.csv", "1.00,2\n3,4\n"), makeInputFile("c.raw", "# (2, 2)\n1 2 3.1 4"),
                       makeInputFile("short.raw", "3\n1 2"), makeInputFile("a.ppm", "P6\n1 1\n255\nabc"),
                       makeInputFile("b.ppm", "P6\n#c\n1 1\n255\nabz")}};
    std::vector<std::string> calls;
    const auto run = [&](std::vector<std::string> arguments) {
        options.arguments = std::move(arguments);
        return runWithMockEngine(program, options, calls);
    };
    EXPECT_THAT(run({"-i", "a.raw,c.raw", "-e", "b.csv"}).standardOutput,
                HasSubstr("ms: Import\n[TRACE] Shape 2x2\nThe solution matches b.csv."));
    EXPECT_THAT(calls, Contains("launchscopeReportSolution lab.cpp:13"));
    EXPECT_THAT(run({"a.raw", "c.raw"}).standardOutput,
                HasSubstr("1 of 4 values. The value at index 2 is 3,"));
    EXPECT_THAT(run({"a.raw"}).standardOutput, HasSubstr("not checked"));
    EXPECT_THAT(run({"short.raw"}).standardError, HasSubstr("has 2 values, but its shape needs 3"));
    const ProgramOutcome missingInput = run({});
    EXPECT_EQ(missingInput.exitStatus, 1);
    EXPECT_THAT(missingInput.standardError, HasSubstr("-i input0.raw"));
    const ProgramOutcome image = run({"-t", "image", "-i", "a.ppm", "-e", "b.ppm", "-o", "out.ppm"});
    EXPECT_THAT(image.standardOutput, HasSubstr("1 of 3 values"));
    ASSERT_EQ(image.outputFiles.size(), 1);
    EXPECT_EQ(image.outputFiles[0]->bytes, "P6\n1 1\n255\nabc");
}

}  // namespace
}  // namespace launchscope::builder
