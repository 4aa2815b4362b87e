#include <QTemporaryDir>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"
#include "options/option.h"

namespace launchscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string readFileContents(const QString& path) {
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    return file.readAll().toStdString();
}

TEST(SweepCommand, MarksAShortGridInEveryOutput) {
    const QTemporaryDir directory;
    const std::string path = directory.path().toStdString();
    const CliResult outcome =
        runCli("sweep add --backend cpu --n 1000 --block 256 --over grid --values 3,4 --json --csv " + path +
               "/a.csv --export sweep=" + path + "/a.svg");
    EXPECT_EQ(outcome.status, kErrorFound);
    const nlohmann::json points = outcome.parseJson()["points"];
    EXPECT_EQ(points[0]["result"], "wrong");
    EXPECT_TRUE(points[0]["timing"].empty());
    EXPECT_EQ(points[1]["result"], "correct");
    EXPECT_THAT(readFileContents(directory.filePath("a.csv")),
                AllOf(HasSubstr("\n3,1000,256,3,1,1,pageable,0,wrong,,"), HasSubstr("\n4,1000,256,4,")));
    EXPECT_THAT(readFileContents(directory.filePath("a.svg")), HasSubstr(">wrong<"));
}

TEST(SweepCommand, BadInputIsNamed) {
    for (const auto& [arguments, cause] : std::initializer_list<std::pair<const char*, const char*>>{
             {"sweep add --over size", "not one of n, block"},
             {"sweep add --over n --values 1,000", "not 1,000"},
             {"sweep add3 --over work", "takes no extra work"},
             {"sweep add3 --over streams --values 2x2", "takes counts"},
             {"sweep add3 --over grid --csv /missing/a.csv", "/missing/a.csv"},
             {"run add3 --export sweep=a.png", "launchscope sweep"},
             {"run add3 --baseline=--json", "--baseline: \"--json\""},
             {"run add3 --colour red", "not one of block"}}) {
        const CliResult outcome = runCli(arguments);
        EXPECT_EQ(outcome.status, kBadInput) << arguments;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
}

TEST(RunReport, GivesOccupancyAndTheBaselinesLaunch) {
    const nlohmann::json report =
        runCli("run add --backend cpu --n 1000 --block 1024 --cc 8.6 --baseline=--block=64 --json")
            .parseJson();
    EXPECT_NEAR(report["occupancy"]["occupancy"], 2.0 / 3, 1e-9);
    EXPECT_EQ(report["launch"]["block"][0], 1024);
    EXPECT_EQ(report["baseline"]["launch"]["block"][0], 64);
    EXPECT_EQ(report["baseline"]["launch"]["n"], 1000);
}

}  // namespace
}  // namespace launchscope
