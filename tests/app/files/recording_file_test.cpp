#include "files/recording_file.h"

#include <QDir>
#include <QTemporaryDir>
#include <csignal>
#include <fstream>

#include <sys/resource.h>
#include <sys/stat.h>

#include "app/cli/command_line.h"
#include "app/desktop/editing.h"
#include "export/image_export.h"
#include "gpu/source/user_kernel.h"
#include "mutation.h"
#include "recordings.h"
#include "views/catalogue.h"

namespace launchscope {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using RecordingFiles = QtTest;

TEST_F(RecordingFiles, ShowGivesTheReportOfTheRun) {
    const QTemporaryDir directory;
    const std::string file = directory.filePath("a.LSCOPE").toStdString();
    const std::string options = " --index 300 --index 900 --json";
    const CliResult run =
        runCli("run add --n 1000 --block 256 --grid 3 --backend cpu --save " + file + options);
    const CliResult shown = runCli("show " + file + options);
    EXPECT_EQ(std::pair(run.status, shown.status), std::pair(1, 1));
    nlohmann::json expected = run.parseJson();
    for (const char* key : {"cpu_serial", "cpu_parallel"}) expected["timing"][key]["source"] = "recorded";
    expected["recorded"] = shown.parseJson().at("recorded");
    EXPECT_EQ(shown.parseJson(), expected);
    EXPECT_THAT(runCli("show " + file + " --baseline " + file).out, HasSubstr("Baseline: the same launch"));
    EXPECT_THAT(runCli("show " + file + "x").errors, HasSubstr("cannot be read"));
    ASSERT_EQ(mkfifo((file + "x").c_str(), 0600), 0);
    EXPECT_THAT(runCli("show " + file + "x").errors, HasSubstr("not a regular file"));
}

TEST_F(RecordingFiles, AFullDiskLeavesTheOldFileIntact) {
    const QTemporaryDir directory;
    const std::string file = directory.filePath("a.lscope").toStdString();
    ASSERT_EQ(runCli("run add3 --save " + file).status, 0);
    rlimit previousLimit{};
    getrlimit(RLIMIT_FSIZE, &previousLimit);
    const rlimit small{4096, previousLimit.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const CliResult outcome = runCli("run saxpy --n 1e5 --backend cpu --save " + file);
    setrlimit(RLIMIT_FSIZE, &previousLimit);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("a.lscope could not be written"));
    EXPECT_EQ(loadRecording(file).result.request.workload, "add3");
    EXPECT_EQ(QDir(directory.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"a.lscope"});
}

void paintAllViews(const Recording& recording, size_t colourMode) {
    ui::Scene scene = ui::makeScene(recording.result);
    scene.sweep = recording.sweep;
    scene.state.colourMode = ui::ColourMode(colourMode);
    scene.select(ui::ElementSelection{0, 3});
    for (const ui::Figure* figure : ui::getAllFigures())
        ui::renderImage(ui::makeImageExport(*figure, scene), {320, 200});
}

/// Two of these files were written on an H100. Never regenerate them: they test compatibility.
TEST_F(RecordingFiles, Version1FilesOpenCompletely) {
    const std::string directory = LAUNCHSCOPE_SOURCE "/tests/data/version1-";
    const Recording shortGrid = loadRecording(directory + "short.lscope");
    EXPECT_EQ(shortGrid.result.gpu->name, "NVIDIA H100 80GB HBM3");
    EXPECT_EQ(shortGrid.result.timings.gpuTotal->source, TimeSource::Recorded);
    EXPECT_EQ(std::tuple(shortGrid.result.streams->operations.size(), shortGrid.result.blocks->blocks.size(),
                         shortGrid.sweep->points.size(), shortGrid.result.findings.at(0).count),
              std::tuple(20, 15, 2, 1160));
    const TracedBuffer& sums = shortGrid.result.trace->buffers.at(2);
    EXPECT_EQ(std::pair(sums.values.text(1), sums.values.text(800)), std::pair("0.6615827"s, "0"s));
    EXPECT_EQ(sums.accesses.cell(1030).owner(), makeOwnerKey(774, 0));

    const Recording matrix = loadRecording(directory + "matrix.lscope");
    const BufferTrace& tiles = matrix.result.trace->buffers.at(2).accesses;
    EXPECT_FALSE(tiles.layers.at(0).units.getStorage().repeats.empty());
    EXPECT_EQ(matrix.result.launch.locateThread(getOwnerThread(*tiles.cell(17 * 640 + 600).owner())).blockIdx,
              (Dim3{37, 1, 0}));

    const Recording userKernel = loadRecording(directory + "own.lscope");
    EXPECT_THAT(userKernel.result.request.file->text, HasSubstr("__global__ void halve"));
    EXPECT_EQ(userKernel.result.trace->printed.calls.at(0).text, "n is 100\n");
    EXPECT_EQ(userKernel.result.trace->buffers.at(1).accesses.getOutOfBoundsAccesses(50).count, 2);
    for (const Recording* recording : {&shortGrid, &matrix, &userKernel}) {
        EXPECT_FALSE(recording->result.logs(1)->accesses.empty());
        paintAllViews(*recording, 0);
    }
    paintAllViews(loadRecording(LAUNCHSCOPE_SOURCE "/resources/recordings/streams-2.lscope"), 0);
}

TEST_F(RecordingFiles, AForgedFileIsRejectedOrShownInEveryView) {
    const Runner runner = makeLocalRunner();
    const Request streamed{
        .workload = "add-streams", .n = Dim3{900}, .segment = 400, .backend = BackendChoice::Cpu};
    const auto sweep =
        std::make_shared<Sweep>(runner.sweep({streamed, SweepAxis::N, {{9}, {90}}}, {}, [](auto&) {}));
    std::vector<std::string> files{serializeRecording({runner.makeBlockingRun()(streamed, {}), sweep})};
    for (const char* workload : {"reduce-broken", "add-grid-stride", "matrix-add-broken"})
        files.push_back(serializeRecording(
            {runner.makeBlockingRun()({.workload = workload, .backend = BackendChoice::Cpu}, {})}));
    const QTemporaryDir directory;
    const std::string path = directory.filePath("a.lscope").toStdString();
    std::array<int, 2> shownAndRejectedCounts{};
    for (int iteration = 0; iteration < getIterationCount(150); ++iteration) {
        Mutator mutator(iteration);
        const std::string bytes =
            modifyRecordingSections(files[iteration % files.size()], [&](record::Packet& packet) {
                if (mutator.getRandomBelow(4) != 0) return mutator.mutateNumber(packet.front());
                mutator.mutateBytes(packet[mutator.getRandomBelow(packet.size())]);
            });
        std::ofstream(path, std::ios::binary) << bytes;
        const CliResult outcome = runCli("show " + path + (iteration % 8 < 4 ? " --json" : ""));
        ++shownAndRejectedCounts.at(outcome.status == 2 ? 1 : 0);
        if (outcome.status == 2) {
            EXPECT_THAT(outcome.errors, testing::StartsWith("launchscope: " + path)) << iteration;
        } else {
            EXPECT_NO_THROW(paintAllViews(readRecording(bytes, path), mutator.getRandomBelow(10)))
                << iteration;
        }
    }
    EXPECT_THAT(shownAndRejectedCounts, testing::Each(testing::Gt(20)));
}

TEST_F(Editing, ARecordingOpensWithoutRunningAndAChangeRerunsIt) {
    const QString path = directory.filePath("saved.lscope");
    chooseFileInNextDialog(path);
    QTest::keyClick(&window, Qt::Key_S, Qt::ControlModifier);
    ASSERT_TRUE(QTest::qWaitFor([&] { return QFile::exists(path); }));
    EXPECT_EQ(loadRecording(path.toStdString()).result.launch.n, Dim3{500});

    // This source does not compile, so the test fails if opening the recording compiles it.
    LaunchResult uncompilable = Engine().run(makeFileRequest(kCopyKernel, "300"));
    uncompilable.request.file->text.insert(0, "#error compiled\n");
    saveRecording(path.toStdString(), {uncompilable});
    document.open(path);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !getResult().recordedOn.empty(); }));
    QTest::qWait(200);
    EXPECT_EQ(getLabelText(window, "status"), "No fault was found");
    EXPECT_THAT(getLabelText(window, "checked"), HasSubstr("Recorded on"));
    EXPECT_FALSE(window.isWindowModified());
    enterText("n", "400");
    EXPECT_TRUE(waitForStatus("does not compile"));
}

TEST_F(Editing, ADamagedRecordingLeavesTheWindowAsItIs) {
    answerNextMessageBox(QMessageBox::Ok);
    document.open(writeFile("cut.lscope", "LSCOPE\r\n\1"));
    ASSERT_TRUE(QTest::qWaitFor([&] { return !messageBoxText.empty(); }));
    EXPECT_THAT(messageBoxText, HasSubstr("cut.lscope is damaged: it is truncated."));
    EXPECT_EQ(getResult().launch.n, Dim3{500});
}

}  // namespace
}  // namespace launchscope
