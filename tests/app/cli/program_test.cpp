#include "app/cli/file_fixture.h"
#include "app/desktop/editing.h"

// Whole programs from the source to the report and the window.

namespace launchscope {
namespace {

constexpr const char* kRepeatedAddProgram = R"(#include <cstdio>
__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }
int main(int argc, char** argv) {
    int amount = 0, count = 3, first = 0, *values;
    if (argc > 1) fscanf(fopen(argv[1], "r"), "%d", &amount);
    scanf("%d", &count);
    cudaMalloc(&values, 64 * sizeof(int));
    cudaMemset(values, 0, 64 * sizeof(int));
    for (int i = 0; i < count; ++i) add<<<1, 64>>>(values, amount);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(values);
    printf("%d\n", first);
    fprintf(fopen("result.txt", "w"), "%d", first);
}
)";

using WholeProgram = FileFixture;

TEST_F(WholeProgram, RunsWithItsInputsHereAndThroughVia) {
    const std::string options = writeFile("lab.cu", kRepeatedAddProgram) +
                                " --json --launch 1 --index 0 --stdin " + writeFile("count.txt", "4") +
                                " --keep " + getPath("kept") + " --save " + getPath("p.lscope");
    for (const std::string via : {"", " --via env"}) {
        std::filesystem::remove_all(getPath("kept"));
        const CliResult outcome = runOnCpu(options + via + " -- " + writeFile("amount.txt", "5"));
        ASSERT_EQ(outcome.status, 0) << outcome.errors << outcome.out;
        EXPECT_EQ(outcome.parseJson()["program"]["stdout"], "20\n");
        EXPECT_EQ(outcome.parseJson()["indices"][0]["value"], 10);
        EXPECT_EQ(readFile("kept/result.txt"), "20");
        EXPECT_EQ(runCli("show --json --launch 2 --index 0 " + getPath("p.lscope"))
                      .parseJson()["indices"][0]["value"],
                  15);
    }
}

TEST_F(WholeProgram, AHostCompileErrorOffersKernelModeAndFailsOnlyItsRow) {
    const std::string bad = writeFile("bad.cu", makeKernel("1") + "int main() { return missing; }");
    const CliResult outcome = runOnCpu("--json " + bad);
    expectRejected(outcome, "--mode kernel");
    EXPECT_EQ(outcome.parseJson()["findings"][0]["kind"], "compile_error");
    writeFile("good/lab.cu", kRepeatedAddProgram);
    const CliResult check = runCli("check --json --backend cpu " + bad + " " + getPath("good"));
    EXPECT_EQ(check.status, 1);
    EXPECT_EQ(check.parseJson()["submissions"][1]["program"]["exit_status"], 0);
}

TEST_F(Editing, AFileWithMainRunsAsAProgramWithTheTypedInputs) {
    openSource(kRepeatedAddProgram);
    ASSERT_TRUE(getResult().program);
    window.getModel().selectCall(getResult().program->launches.at(2).call);
    enterText("arguments", writeFile("amount.txt", "7"));
    enterText("standard input", "2");
    ASSERT_TRUE(waitForResult());
    EXPECT_EQ(getResult().program->standardOutput, "14\n");
    chooseItem("mode", 1);
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(getLabelText(window, "checked"), testing::HasSubstr("Host code did not run."));
}

}  // namespace
}  // namespace launchscope
