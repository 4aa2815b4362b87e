#include "app/cli/file_fixture.h"
#include "app/files/file_size_limit.h"
#include "desktop/settings.h"
#include "files/autosave_store.h"
#include "lessons/launch_text.h"
#include "support/error.h"

namespace launchscope {
namespace {

using OutputSafety = FileFixture;

TEST_F(OutputSafety, FailedWriteKeepsTheOldFile) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"run add --n 8 --save ", "a.lscope"},
        {"run add --n 8 --csv ", "a.csv"},
        {"run add --n 8 --output ", "a.raw"},
        {"run add --n 8 --chrome-trace ", "a.json"},
        {"run add --n 8 --size 100x100 --export index=", "a.png"},
        {"sweep add --n 8 --over block --values 32 --csv ", "sweep.csv"}};
    for (const auto& [command, name] : cases) {
        const std::string arguments = command + writeFile(name, "old") + " --backend cpu";
        const CliResult outcome = (FileSizeLimit(8), runCli(arguments));
        expectRejected(outcome, name + " could not be written: File too large");
        EXPECT_EQ(readFile(name), "old");
    }
}

TEST_F(OutputSafety, FailedWriteKeepsLessonSettingsAndRecoveryCopy) {
    const std::string lesson = "launchscope lesson 1\nstep: First\nrun: saxpy\n";
    const std::string lessonPath = writeFile("my.lesson", lesson);
    const auto settingsPath = QString::fromStdString(writeFile("settings.conf", "[General]\ntext=15\n"));
    const auto updateSettings = [&] {
        updateSettingsFile(settingsPath,
                           [](QSettings& settings) { settings.setValue("via", QString(200, 'x')); });
    };
    AutosaveStore recovery(QString::fromStdString(getPath("recovery")));
    recovery.saveDraft({.text = "first"});
    EXPECT_THROW((FileSizeLimit(8), appendStep(lessonPath, "step: Second\nrun: add\n")), InputError);
    EXPECT_THROW((FileSizeLimit(150), updateSettings()), InputError);
    EXPECT_THROW((FileSizeLimit(8), recovery.saveDraft({.text = "second"})), InputError);
    EXPECT_EQ(readFile("my.lesson"), lesson);
    EXPECT_EQ(readFile("settings.conf"), "[General]\ntext=15\n");
    recovery.release();
    EXPECT_EQ(recovery.claimStaleAutosave().value().text, "first");
    updateSettings();
    EXPECT_EQ(readFile("settings.conf"), "[General]\ntext=15\nvia=" + std::string(200, 'x') + "\n");
}

TEST_F(OutputSafety, FailedWriteOfTheReportNamesTheCause) {
    for (std::string argument : {"list", "--help", "--manual"}) {
        std::string program = "launchscope";
        std::array argv{program.data(), argument.data()};
        std::ofstream fullDevice("/dev/full");
        std::ostringstream errors;
        EXPECT_EQ(runCommandLine(2, argv.data(), fullDevice, errors), 2);
        EXPECT_THAT(errors.str(), testing::HasSubstr("No space left on device"));
    }
}

TEST_F(OutputSafety, InputIsNeverOverwritten) {
    writeFile("value.h", "#define VALUE 1\n");
    const std::string text = "#include \"value.h\"\n" + makeKernel("VALUE");
    const std::string source = writeFile("lab.cu", text);
    const std::string data = writeFile("data.csv", "1\n2\n");
    const std::string image = writeFile("photo-index.png", "P5 1 1 255\nx");
    const std::string recording = getPath("run.lscope");
    ASSERT_EQ(runOnCpu("add --n 8 --save " + recording).status, 0);
    std::filesystem::create_symlink(source, getPath("symlink"));
    std::filesystem::create_hard_link(source, getPath("hardlink"));
    const std::vector<std::string> commands{
        "run " + source + " --save " + source,
        "run " + source + " --csv " + getPath("symlink"),
        "run " + source + " --csv " + getPath("hardlink"),
        "run " + source + " --chrome-trace " + getPath("value.h"),
        "run reduce --input " + data + " --output " + data,
        "run add --expect " + data + " --csv " + data,
        "run " + source + " --fill out=" + data + " --csv " + data,
        "run add --baseline " + source + " --csv " + source,
        "run blur --input " + image + " --export all=" + getPath("photo.png"),
        "sweep " + source + " --over block --csv " + source,
        "show " + recording + " --csv " + recording};
    for (const std::string& arguments : commands)
        expectRejected(runCli(arguments), "would overwrite the input");
    EXPECT_EQ(readFile("lab.cu"), text);
}

TEST_F(OutputSafety, TwoOutputsNeedTwoFiles) {
    std::filesystem::create_symlink("a.csv", getPath("dangling"));
    for (const char* name : {"./a.csv", "dangling"})
        expectRejected(runOnCpu("add --n 8 --output " + getPath("a.csv") + " --csv " + getPath(name)),
                       "same file");
    EXPECT_EQ(runOnCpu("add --n 8 --save /dev/null --csv /dev/null").status, 0);
}

}  // namespace
}  // namespace launchscope
