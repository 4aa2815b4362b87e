#include "metrics/program_summary.h"

#include <gmock/gmock.h>

#include "metrics/program_files.h"
#include "metrics/verdict.h"
#include "program_samples.h"

namespace launchscope {
namespace {

std::vector<CallGroup> foldCallLines(const std::vector<int>& lines) {
    std::vector<ProgramCall> calls;
    calls.reserve(lines.size());
    for (const int line : lines) calls.push_back({.location = {0, line}});
    return foldCalls(calls);
}

TEST(ProgramSummary, FoldsLoopsOfThreeOrMoreIterations) {
    using Groups = std::vector<CallGroup>;
    EXPECT_EQ(foldCallLines({}), Groups());
    EXPECT_EQ(foldCallLines({1, 1}), (Groups{{0}, {1}}));
    EXPECT_EQ(foldCallLines({9, 1, 2, 1, 2, 1, 2, 1}), (Groups{{0}, {1, 2, 3}, {7}}));
    EXPECT_EQ(foldCallLines({1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2}), (Groups{{0, 4, 3}}));
    const ProgramRun run = samples::makeLoopProgram(5);
    EXPECT_EQ(formatCallGroup(run, foldCalls(run.calls).at(2)), "add × 5");
}

TEST(ProgramSummary, CoverageIsThatOfTheProgram) {
    EXPECT_THAT(listVerdictQualifiers(samples::makeProgramResult(samples::makeLoopProgram(1))),
                testing::ElementsAre("The host's own memory was not checked."));
}

TEST(ProgramSummary, FileNamesStayInsideTheWorkingDirectory) {
    for (const char* name : {"a.txt", "./data/a..b"}) EXPECT_TRUE(isValidProgramFileName(name)) << name;
    for (const char* name : {"", ".", "/a", "../a", "a/../../b", "a/"})
        EXPECT_FALSE(isValidProgramFileName(name)) << name;
}

}  // namespace
}  // namespace launchscope
