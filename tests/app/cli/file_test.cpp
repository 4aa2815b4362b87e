#include <QTemporaryDir>
#include <fstream>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"
#include "gpu/source/user_kernel.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

class RunFile : public testing::Test {
protected:
    std::string writeFile(const std::string& name, const std::string& bytes) {
        std::string path = directory_.path().toStdString() + "/" + name;
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }

    CliResult runAsJson(const std::string& options, const std::string& text = kCopyKernel) {
        return runCli("run --backend cpu --no-timing --json " + options + " " + writeFile("Copy.CU", text));
    }

private:
    QTemporaryDir directory_;
};

TEST_F(RunFile, ReadsAnyEncodingAndTheHeaderBesideIt) {
    writeFile("factor.h", "#define FACTOR 0\r\n");
    const std::string text = "#include \"factor.h\"\r\n" +
                             replaceFirst(kCopyKernel, "in[i]", "FACTOR * in[i] + EXTRA") + "// caf\xE9";
    std::string wide = "\xFF\xFE";
    for (const char character : text) wide += {character, '\0'};
    for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, wide}) {
        const CliResult outcome = runAsJson("-DEXTRA=3 --arg n=64 --index 5", bytes);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        EXPECT_EQ(outcome.parseJson()["indices"][0]["value"], 3);
        EXPECT_EQ(outcome.parseJson()["accesses"][0]["line"], 5);
        EXPECT_EQ(outcome.parseJson()["accesses"][0]["sectors_per_request"], 4);
    }
}

TEST_F(RunFile, ToleratesRoundingButNotADifferenceOfOneTenth) {
    const std::string input = "--input " + writeFile("in.raw", "3\r\n4.\r\n0.33333334\r\n999.123");
    EXPECT_EQ(
        runAsJson(input + " --expect " + writeFile("a.csv", "4,0.333333,999.123")).parseJson()["result"],
        "correct");
    EXPECT_EQ(runAsJson(input + " --expect " + writeFile("b.txt", "4.0 0.3 999.1")).parseJson()["result"],
              "correct");
    const CliResult wrong = runAsJson(input + " --expect " + writeFile("c.raw", "# (3, 1)\n4 0.3 999.023"));
    EXPECT_EQ(wrong.status, 1);
    EXPECT_EQ(wrong.parseJson()["findings"][0]["count"], 2);
}

TEST_F(RunFile, MakesUnwrittenAnErrorOnlyWithAnExpectedOutput) {
    const std::string data = writeFile("in.txt", "1 2 3");
    EXPECT_EQ(runAsJson("--block 2 --grid 1 --input " + data).status, 0);
    EXPECT_EQ(runAsJson("--block 2 --grid 1 --input " + data + " --expect " + data).status, 1);
}

TEST_F(RunFile, NamesTheFileAndLineOfBadData) {
    EXPECT_THAT(runAsJson("--input " + writeFile("bad.raw", "2\n1\nabc")).errors,
                HasSubstr("bad.raw, line 3"));
    EXPECT_THAT(runAsJson("--input " + writeFile("ragged.csv", "1,2,3\n4")).errors,
                HasSubstr("ragged.csv, line 2"));
    EXPECT_THAT(runAsJson("--input " + writeFile("short.raw", "3\n1\n2")).errors,
                HasSubstr("declares 3 values"));
    EXPECT_THAT(runCli("run add --kernel add").errors, HasSubstr("only to a .cu file"));
}

}  // namespace
}  // namespace launchscope
