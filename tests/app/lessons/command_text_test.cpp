#include <QImage>
#include <QProcess>
#include <QTemporaryDir>

#include "cli/cli.h"
#include "engine/engine.h"
#include "engine/sweeper.h"
#include "files/data_file.h"
#include "graphics/dark_theme.h"
#include "lessons/launch_text.h"
#include "lessons/lesson.h"
#include "ui/window_test.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

class CopiedCommand : public QtTest {
protected:
    ui::Scene makeCpuScene(Request request) {
        request.backend = BackendChoice::Cpu;
        request.timing = false;
        return ui::makeScene(engine.run(request));
    }

    void expectSameImage(const ui::Scene& scene, const std::string& view) {
        const QTemporaryDir directory;
        QString command = QString::fromStdString(formatCommand(scene.result.request, scene, view));
        command.replace(QString::fromStdString(view + ".png"), directory.filePath("copied.png"))
            .replace('\'', '"');
        std::vector<std::string> words;
        for (const QString& word : QProcess::splitCommand(command + " --size 960x540"))
            words.push_back(word.toStdString());
        std::vector<char*> pointers(words.size());
        std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
        std::ostringstream output;
        ASSERT_EQ(runCommandLine(int(pointers.size()), pointers.data(), output, output), 0) << output.str();
        ui::saveImage(ui::makeImageExport(*ui::findFigure(view), scene), {960, 540},
                      directory.filePath("shown.png"));
        EXPECT_TRUE(QImage(directory.filePath("copied.png")) == QImage(directory.filePath("shown.png")))
            << command.toStdString();
    }

    Engine engine;
};

TEST_F(CopiedCommand, KeepsTheBufferColourSelectionZoomAndTheme) {
    ui::Scene scene = makeCpuScene({.workload = "saxpy"});
    scene.theme = ui::makeDarkTheme();
    scene.state.buffer = 1;
    scene.state.colourMode = ui::ColourMode::Warp;
    scene.state.isColourModeChosen = true;
    scene.state.viewports["index"] = {{2.25, 0.1}, {2.25, 1.0 / 3}, 32};
    scene.select(ui::BlockSelection{1});
    expectSameImage(scene, "index");
    scene.select(ui::ElementSelection{0, 400});
    expectSameImage(scene, "index");
}

TEST(LaunchText, FillOptionHasTheFullPath) {
    KernelFile file;
    file.arguments["in"].fill = {.kind = FillKind::File, .numbers = detachDirectory({.name = "/data/a.csv"})};
    EXPECT_EQ(formatLaunchOptions({.file = file}), "kernel.cu --fill in=/data/a.csv");
}

TEST_F(CopiedCommand, KeepsTheBlockAndItsStep) {
    ui::Scene scene = makeCpuScene({.workload = "reduce"});
    scene.select(ui::ThreadSelection{300});
    scene.state.barrier = 2;
    expectSameImage(scene, "steps");
}

TEST_F(CopiedCommand, KeepsTheSweepAndTheBaseline) {
    ui::Scene scene = makeCpuScene({.workload = "saxpy"});
    scene.pinBaseline();
    scene.show(makeCpuScene({.workload = "saxpy", .block = Dim3{64}}).result);
    EXPECT_THAT(formatCommand(scene.result.request, scene, "timing"),
                HasSubstr("--baseline='saxpy --block 256 "));
    scene.baseline.reset();
    const auto run = [&](const Request& request, const TaskControl&) { return engine.run(request); };
    scene.sweep =
        std::make_shared<Sweep>(runSweep({scene.result.request, SweepAxis::N, {{64}, {1000}}}, run));
    expectSameImage(scene, "sweep");
    const LessonStep step =
        parseLesson("a", "launchscope lesson 1\n" + formatLessonStep({}, scene, "sweep")).steps.at(0);
    Request expected = scene.result.request;
    expected.recordedTimes = true;
    EXPECT_EQ(step.request, expected);
    EXPECT_EQ(step.sweep.value().values, scene.sweep->plan.values);
}

TEST_F(CopiedCommand, AHeatMapGivesItsBaselineInBrackets) {
    const auto run = [&](const Request& request, const TaskControl&) { return engine.run(request); };
    const auto runSweepAtSize = [&](uint64_t n) {
        const Request request{.n = Dim3{n}, .backend = BackendChoice::Cpu};
        return std::make_shared<Sweep>(runSweep({request, SweepAxis::BlockByGrid, {{256}}, {{1024}}}, run));
    };
    ui::Scene scene = makeCpuScene({.n = Dim3{1000}});
    scene.sweep = runSweepAtSize(1000);
    scene.pinBaseline();
    const double before = scene.sweep->points.at(0).timings.gpuKernel.value().ms;
    scene.sweep = runSweepAtSize(250'000);
    const QString label = "(" + ui::toQString(formatDuration(before)).replace(' ', QChar::Nbsp) + ")";
    EXPECT_THAT(ui::renderToSvg("sweep", scene), HasSubstr(label.toStdString()));
    EXPECT_THAT(formatCommand({}, scene, "sweep"),
                HasSubstr("--values 256 --grids 1024 --baseline='add --n 1,000"));
}

}  // namespace
}  // namespace launchscope
