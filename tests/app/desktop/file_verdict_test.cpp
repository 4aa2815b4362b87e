#include "app/cli/command_line.h"
#include "app/desktop/editing.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

const std::string kShortGridProgram =
    std::string(kDoublingKernel) +
    "int main() { cudaMalloc(&a, 400); cudaMalloc(&b, 400); twice<<<1, 64>>>(a, b, 100); }";

TEST_F(Editing, ApplyFixSaysThatTheFileIsUnchanged) {
    document.open(writeFile("lab.cu", kShortGridProgram.c_str()), {.program = {.mode = RunMode::Kernel}});
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(getLabelText(window, "checked"), HasSubstr("Host code did not run."));
    EXPECT_THAT(getLabelText(window, "fix scope"), HasSubstr("The file is unchanged."));
    findWidget<QPushButton>(window, "fix").click();
    ASSERT_TRUE(waitForStatus("No fault"));
    EXPECT_THAT(getLabelText(window, "checked"),
                HasSubstr("the file, which is unchanged: grid is 2 (file: 1)."));
}

TEST_F(Editing, ReportsStateTheCoverageAndTheDifferences) {
    const std::string options =
        " --backend cpu --grid 2 " + writeFile("short.cu", kShortGridProgram.c_str()).toStdString();
    for (const std::string command : {"run --no-timing", "sweep --over block --values 64"}) {
        EXPECT_THAT(runCli(command + options).out,
                    testing::AllOf(HasSubstr("Host code did not run."), HasSubstr("grid is 2 (file: 1)")));
        const nlohmann::json json = runCli(formatText("{} --json{}", command, options)).parseJson();
        EXPECT_EQ(json["mode"], "kernel");
        EXPECT_EQ(json["coverage"].dump(), R"({"complete":false,"unchecked":["Host code did not run."]})");
        EXPECT_EQ(json["differences"].dump(), R"([{"file":"1","run":"2","setting":"grid"}])");
    }
    EXPECT_EQ(runCli("run add --n 100 --backend cpu --no-timing --json").parseJson()["coverage"]["complete"],
              true);
}

}  // namespace
}  // namespace launchscope
