#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"

namespace launchscope {
namespace {

class RunFiles : public testing::Test {
protected:
    std::vector<std::string> readLines() const {
        std::ifstream file(path);
        std::vector<std::string> all;
        for (std::string line; std::getline(file, line);) all.push_back(line);
        return all;
    }

    QTemporaryDir directory;
    std::string path = directory.filePath("saved").toStdString();
};

TEST_F(RunFiles, TheCsvHasARowForEachElement) {
    EXPECT_EQ(runCli("run add-grid-stride --n 5000 --streams 2 --no-timing --csv " + path).status, 0);
    ASSERT_EQ(readLines().size(), 5001U);
    EXPECT_EQ(readLines()[2581], "2580,6658980,,0,1,1,0,0,3,0,0,0,3,2,1,1");

    EXPECT_EQ(runCli("run add --n 600 --grid 1 --no-timing --csv " + path).status, 1);
    EXPECT_EQ(readLines().back(), "599,,unwritten,0,0,,,,,,,,,,,");
}

TEST_F(RunFiles, ChromeTraceSlicesNeverOverlapOnATrack) {
    ASSERT_EQ(runCli("run add --n 1M --streams 4 --memory pinned --chrome-trace " + path).status, 0);
    const auto trace = nlohmann::json::parse(std::ifstream(path));
    std::map<int, int64_t> endsNs;
    int sliceCount = 0;
    for (const auto& event : trace["traceEvents"]) {
        if (event["ph"] != "X") continue;
        const int64_t beginNs = std::llround(1e3 * event["ts"].get<double>());
        ASSERT_GE(beginNs, endsNs[event["tid"]]);
        endsNs[event["tid"]] = beginNs + std::llround(1e3 * event["dur"].get<double>());
        ++sliceCount;
    }
    EXPECT_EQ(sliceCount, 2 * 16 + 1 + 4 * 489);
}

TEST_F(RunFiles, AFailedSaveNamesItsCauseAndKeepsTheOldFile) {
    std::ofstream(path) << "old\n";
    EXPECT_THAT(runCli("run add3 --block 8 --chrome-trace " + path).errors,
                testing::HasSubstr("no timeline"));
    EXPECT_THAT(readLines(), testing::ElementsAre("old"));
    const CliResult outcome = runCli("run add3 --csv " + path + "/below/a/file.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::HasSubstr("could not be written"));
}

TEST_F(RunFiles, AnUnwritablePathIsRejectedBeforeTheRun) {
    for (const char* option :
         {"run add --output ", "run add --export index=", "run add --chrome-trace ", "best add --csv "}) {
        const CliResult outcome = runCli(option + path + "/missing/a.png");
        EXPECT_EQ(outcome.out, "") << option;
        EXPECT_THAT(outcome.errors, testing::HasSubstr("could not be written")) << option;
    }
}

TEST_F(RunFiles, AllViewsAreExportedAtAPaperSize) {
    ASSERT_EQ(runCli("run add3 --no-timing --size Letter --export all=" + path + ".pdf").status, 0);
    path += "-threads.pdf";
    EXPECT_THAT(readLines(), testing::Contains(testing::HasSubstr("/MediaBox [0 0 792.000000 612.000000]")));
}

TEST(Manual, DescribesTheOptionsOfEveryCommand) {
    EXPECT_THAT(runCli("--manual").out,
                testing::AllOf(testing::HasSubstr(".SS sweep"), testing::HasSubstr("\\-\\-chrome\\-trace")));
}

}  // namespace
}  // namespace launchscope
