#include "app/cli/file_fixture.h"
#include "files/recording_file.h"
#include "program_samples.h"

// The commands for whole programs, as far as they need no host compiler.

namespace launchscope {
namespace {

using ProgramCommands = FileFixture;
using testing::HasSubstr;

TEST_F(ProgramCommands, OptionsOfTheOtherModeAreRejected) {
    const std::string kernel = writeFile("kernel.cu", makeKernel("1"));
    const std::string program = writeFile("program.cu", makeKernel("1") + "int main() {}");
    expectRejected(runOnCpu(kernel + " -- 5"), "no source defines main");
    expectRejected(runOnCpu(program + " --mode program --n 5"), "--n selects kernel mode");
    expectRejected(runOnCpu(program + " --launch 1 --block 32"), "without --mode program");
    expectRejected(runOnCpu(program + " 1000"), "arguments go after --");
    expectRejected(runOnCpu(program + " --timeout 0"), "1 to 86400");
    expectRejected(runOnCpu(program + " --save " + writeFile("in.txt", "") + " -- " + getPath("in.txt")),
                   "would overwrite");
    EXPECT_EQ(runOnCpu(program + " --json --mode kernel").parseJson()["mode"], "kernel");
}

TEST_F(ProgramCommands, EveryExitPrintsOneJsonDocument) {
    for (const char* options : {"add --bogus", "missing.cu", "add --n 10 --index 10"}) {
        const CliResult outcome = runOnCpu(std::string("--json ") + options);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_NE(outcome.parseJson().at("error"), "") << options;
    }
    const nlohmann::json json = runOnCpu("--json " + writeFile("bad.cu", "\n" + makeKernel("x"))).parseJson();
    EXPECT_EQ(json["findings"][0]["kind"], "compile_error");
    EXPECT_EQ(json["findings"][0]["line"], 2);
}

TEST_F(ProgramCommands, ShowReportsAnyLaunchOfARecordedProgram) {
    saveRecording(getPath("p.lscope"), {samples::makeProgramResult(samples::makeLoopProgram(4))});
    const std::string show = "show " + getPath("p.lscope");
    const CliResult text = runCli(show + " --chrome-trace " + getPath("calls.json"));
    EXPECT_EQ(text.status, 1);
    EXPECT_THAT(text.out, testing::AllOf(HasSubstr("add × 4"),
                                         HasSubstr("error, lab.cu:1, launch 3, host line lab.cu:4"),
                                         HasSubstr("exited with status 3"), HasSubstr("\\x1b[2J")));
    EXPECT_THAT(nlohmann::json::parse(readFile("calls.json")).dump(),
                testing::AllOf(HasSubstr("cudaMemcpy d_a"), HasSubstr("stream 0, modelled")));
    const nlohmann::json json = runCli(show + " --json --launch 2 --index 10").parseJson();
    EXPECT_EQ(json["mode"], "program");
    EXPECT_EQ(json["launch"]["grid"][0], 4);
    EXPECT_EQ(json["indices"][0]["value"], 30);
    EXPECT_EQ(json["program"]["launch_count"], 4);
    EXPECT_EQ(json["program"]["operations"][0]["buffer"], "d_a");
    EXPECT_EQ(json["findings"][0]["launch_index"], 3);
    EXPECT_EQ(json["findings"][0]["host_line"], 4);
    expectRejected(runCli(show + " --launch 4"), "There is no launch 4");
}

TEST_F(ProgramCommands, CheckReportsEverySubmissionDespiteBadOnes) {
    const std::string good = writeFile(
        "good.cu", "__global__ void f(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }");
    const std::string check =
        "check --backend cpu " + writeFile("bad.cu", makeKernel("x")) + " =1+1.cu " + good;
    const CliResult outcome = runCli(check + " --json --jobs 2 --csv " + getPath("rows.csv"));
    EXPECT_EQ(outcome.status, 1);
    const nlohmann::json rows = outcome.parseJson().at("submissions");
    ASSERT_EQ(rows.size(), 3U);
    EXPECT_EQ(rows[0]["findings"][0]["kind"], "compile_error");
    EXPECT_THAT(rows[1]["error"].get<std::string>(), HasSubstr("cannot be read"));
    EXPECT_EQ(rows[2]["mode"], "kernel");
    const std::string csv = readFile("rows.csv");
    EXPECT_EQ(std::ranges::count(csv, '\n'), 4);
    EXPECT_THAT(csv, HasSubstr("\n\"'=1+1.cu\",,not_run,"));
    EXPECT_EQ(runCli("check --backend cpu --via env " + good).status, 0);
    expectRejected(runCli(check + " --csv " + good), "would overwrite");
}

}  // namespace
}  // namespace launchscope
