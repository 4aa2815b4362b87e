#include <QTemporaryDir>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"

namespace launchscope {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(CommandLine, AShortGridIsAFindingWithOwners) {
    const CliResult outcome = runCli("run add --n 1,000 --block 256 --grid 3 --index 300 --index 900 --json");
    const json report = outcome.parseJson();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(report["result"], "wrong");
    EXPECT_EQ(report["launch"]["threads"], 768);
    EXPECT_EQ(report["indices"][0]["block"], json({1, 0, 0}));
    EXPECT_EQ(report["indices"][0]["thread"], json({44, 0, 0}));
    EXPECT_EQ(report["indices"][1], json({{"index", 900}, {"writes", 0}}));
    EXPECT_EQ(report["findings"][0]["message"],
              "out[768] to out[999] were never written: 3 blocks of 256 cover 768 of 1,000 elements.");
    EXPECT_EQ(report["findings"][0]["fix"], "Round the grid up: 4 blocks.");
    EXPECT_EQ(report["timing"]["cpu_serial"]["source"], "measured");
}

TEST(CommandLine, TheReportShowsEachSumAndThePrintfLines) {
    const CliResult outcome = runCli("run add-grid-stride --no-timing");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("out[24]: 24 + 576 = 600, by thread 3 of block 3\n"));
    EXPECT_THAT(outcome.out, HasSubstr("#[24,3] 24 + 576 = 600\n"));
    EXPECT_THAT(outcome.out, HasSubstr("Result: correct"));
}

TEST(CommandLine, InvalidLaunchConfigurationIsRejected) {
    for (const char* options : {"--block 1025", "--block 33x32", "--grid 0", "--block 0"}) {
        const CliResult outcome = runCli(std::string("run add --json ") + options);
        EXPECT_EQ(outcome.status, 1) << options;
        EXPECT_EQ(outcome.parseJson()["result"], "refused");
        EXPECT_EQ(outcome.parseJson()["findings"][0]["kind"], "invalid_launch");
    }
}

TEST(CommandLine, BadUsageNamesItsCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run", "workload"},
        {"run add --frobnicate", "--frobnicate"},
        {"run add --n many", "--n: \"many\""},
        {"run add --n -5", "--n"},
        {"run add --memory fast", "pageable, pinned, mapped"},
        {"run add --n 10 --index 10", "no out[10]"},
        {"run add --play-to 101", "101 is not a percentage"},
        {"run add --export index", "VIEW=FILE"},
        {"run add --export nothing=a.png", "nothing"},
        {"run add --device 99", "no device 99"},
        {"occupancy --cc 5.0 --block 32", "7.5"},
    };
    for (const auto& [arguments, cause] : cases) {
        const CliResult outcome = runCli(arguments);
        EXPECT_EQ(std::tuple(outcome.status, outcome.out), std::tuple(2, "")) << arguments;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
}

TEST(CommandLine, AMissingSelectionIsNamed) {
    const QTemporaryDir directory;
    const std::string command = "run add --n 10 --backend cpu --no-timing --export index=" +
                                directory.filePath("a.png").toStdString();
    for (const std::string selection : {"other[3]", "thread 9000", "block 7", "operation 99", "finding"}) {
        const std::string quoted = '"' + selection + '"';
        EXPECT_THAT(runCli(formatText("{} --select {}", command, quoted)).errors,
                    HasSubstr(quoted + " does not exist"));
    }
}

TEST(CommandLine, GpuBackendRequiresAGpu) {
    EXPECT_EQ(runCli("run add3 --backend GPU --no-timing").status,
              runCli("devices --json").parseJson().empty() ? 2 : 0);
}

TEST(CommandLine, ListsAndOccupancy) {
    EXPECT_THAT(runCli("list").out, HasSubstr("add-one-block"));
    EXPECT_THAT(runCli("devices").out, HasSubstr("1,024 threads"));
    EXPECT_NEAR(runCli("occupancy --cc 8.6 --block 256 --registers 85 --shared 0").parseJson()["occupancy"],
                1.0 / 3, 1e-9);
}

}  // namespace
}  // namespace launchscope
