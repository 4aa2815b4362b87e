// The files in tests/data come from released version 1 formats, and the expected values from the program of
// that release. Never regenerate either.

#include <QDir>
#include <QFile>
#include <QSplitter>

#include "app/cli/command_line.h"
#include "desktop/application.h"
#include "graphics/dark_theme.h"
#include "lessons/lesson.h"
#include "lessons/placeholders.h"
#include "panels/launch_panel.h"
#include "temporary_home_directory.h"
#include "ui/qt_test.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using Version1 = QtTest;

const std::string kVersion1Prefix = LAUNCHSCOPE_SOURCE "/tests/data/version1";

TEST_F(Version1, LessonKeepsItsLaunchesAndViews) {
    const Lesson lesson = loadLesson(kVersion1Prefix + ".lesson");
    EXPECT_EQ(lesson.title, "Every version 1 field");
    std::vector<std::string> titlesAndViews;
    titlesAndViews.reserve(lesson.steps.size());
    for (const LessonStep& step : lesson.steps) titlesAndViews.push_back(step.title + ": " + step.view);
    ASSERT_THAT(titlesAndViews, testing::ElementsAre("Launch: index", "Finding: window",
                                                     "Memory requests: warp", "Barrier: steps", "Step: steps",
                                                     "Times: streams", "Sweep: sweep", "Element: table"));
    EXPECT_EQ(lesson.steps[0].request, (Request{.workload = "add",
                                                .n = Dim3{1000},
                                                .block = Dim3{64},
                                                .grid = GridChoice{Dim3{4}},
                                                .streams = 2,
                                                .segment = 256,
                                                .memory = HostMemory::Pinned,
                                                .order = IssueOrder::Breadth,
                                                .work = 3,
                                                .backend = BackendChoice::Cpu,
                                                .timing = false,
                                                .recordedTimes = true}));
    EXPECT_EQ(lesson.steps[6].sweep.value().over, SweepAxis::Work);
    EXPECT_THAT(lesson.steps[6].sweep.value().values, testing::ElementsAre(Dim3{1}, Dim3{16}, Dim3{256}));
}

TEST_F(Version1, LessonKeepsItsViewSettings) {
    const std::vector<LessonStep> steps = loadLesson(kVersion1Prefix + ".lesson").steps;
    const ViewSettings& launch = steps.at(0).viewSettings;
    const ViewZoom& zoom = launch.zooms.at(0);
    EXPECT_EQ(launch.selectedIndex, 300);
    EXPECT_EQ(launch.colourMode, size_t(ui::ColourMode::Warp));
    EXPECT_EQ(std::tie(zoom.view, zoom.xFactor, zoom.xStart, zoom.yFactor, zoom.yStart, zoom.columns),
              std::tuple("index", 2, 0.25, 4, 0.5, 32));
    const ViewSettings& memory = steps.at(2).viewSettings;
    EXPECT_EQ(std::tie(memory.thread, memory.warp.line, memory.warp.request, memory.buffer),
              std::tuple(33, 9, 0, "in"));
    EXPECT_EQ(steps.at(3).viewSettings.barrier, 2);
    EXPECT_EQ(steps.at(4).viewSettings.warp.step, 2);
    const ViewSettings& times = steps.at(5).viewSettings;
    EXPECT_EQ(std::tie(times.logTime, times.byEngine, times.playHead, times.architecture),
              std::tuple(true, true, 0.5, 86));
    EXPECT_EQ(steps.at(7).viewSettings.colourMode, size_t(ui::ColourMode::Iteration));

    using Kind = SelectionSpec::Kind;
    const auto getSelection = [&](size_t stepIndex) {
        const SelectionSpec& spec = steps.at(stepIndex).viewSettings.selection.value();
        return std::tuple(spec.kind, spec.buffer, spec.number);
    };
    EXPECT_EQ(getSelection(1), std::tuple(Kind::Finding, "", 0));
    EXPECT_EQ(getSelection(3), std::tuple(Kind::Block, "", 1));
    EXPECT_EQ(getSelection(4), std::tuple(Kind::Thread, "", 5));
    EXPECT_EQ(getSelection(5), std::tuple(Kind::Operation, "", 1));
    EXPECT_EQ(getSelection(6), std::tuple(Kind::Element, "a", 7));
    EXPECT_EQ(getSelection(7), std::tuple(Kind::Element, "out", 5));
}

TEST_F(Version1, LessonFillsEveryPlaceholderAndExportsEveryStep) {
    const QTemporaryDir directory;
    const CliResult lesson = runCli("lesson \"" + kVersion1Prefix + ".lesson\" --size 400x300 --export-to " +
                                    directory.path().toStdString());
    ASSERT_EQ(lesson.status, 0) << lesson.errors;
    for (const char* text :
         {"n 1,000, block 64, grid 4, streams 2, segments 4, work 3.",
          "blocks 16, threads 1,024, idle 24, warps 2.",
          "Which thread wrote element 300?\nBlock 0, thread 44, warp 1, lane 12.", "out[768] to out[999]",
          "4 blocks", "requests 256, sectors 4, out 4, shared 256, ways 32.",
          "global 512, shared 8,192, barriers 2, reuse 16.", "100%"})
        EXPECT_THAT(lesson.out, HasSubstr(text));
    for (const std::string_view unfilled : {kUnknownValueText, std::string_view("…"), std::string_view("{")})
        EXPECT_THAT(lesson.out, testing::Not(HasSubstr(std::string(unfilled))));
    EXPECT_EQ(QDir(directory.path()).entryList({"*.png"}).size(), 8);
}

TEST_F(Version1, ProfileGivesTheSameModelledTimes) {
    using TimesMs = std::map<std::string, double>;
    const std::map<std::string, TimesMs> expectedTimes{
        {"--n 100000",
         {{"gpu_upload", 0.1963416965},
          {"gpu_kernel", 0.009366219958},
          {"gpu_download", 0.1294393364},
          {"gpu_total", 0.3325714660}}},
        {"--n 1048576 --memory pinned --streams 4",
         {{"gpu_upload", 0.2787270565},
          {"gpu_kernel", 0.04375183157},
          {"gpu_download", 0.1768593602},
          {"gpu_total", 0.4163848020}}},
        {"--n 50000 --memory mapped --work 64",
         {{"gpu_kernel", 0.007922523517}, {"gpu_total", 0.02533739495}}},
        {"--n 300000 --streams 3 --order breadth",
         {{"gpu_upload", 0.3884397170},
          {"gpu_kernel", 0.01661665987},
          {"gpu_download", 0.3247388346},
          {"gpu_total", 0.7041196898}}}};
    for (const auto& [options, timesMs] : expectedTimes) {
        const CliResult run = runCli(formatText(
            "run add {} --backend cpu --json --profile \"{}-profile.json\"", options, kVersion1Prefix));
        ASSERT_EQ(run.status, 0) << run.errors;
        const nlohmann::json report = run.parseJson();
        const nlohmann::json& device = report.at("modelled_device");
        EXPECT_EQ(device.at("name"), "Version 1 test GPU");
        EXPECT_EQ(device.at("compute_capability"), "8.6");
        EXPECT_EQ(device.at("multiprocessors"), 28);
        EXPECT_EQ(device.at("memory_bytes"), uint64_t{12} << 30);
        EXPECT_EQ(device.at("peak_gb_per_s"), 360);
        for (const auto& [key, ms] : timesMs)
            EXPECT_NEAR(report.at("timing").at(key).at("ms"), ms, ms * 1e-6) << options << ": " << key;
    }
}

/// The file was saved with the launch panel collapsed, and with the inspector's panes at 271 and 591 pixels.
/// Its screen was 900 pixels wide, because Qt ignores a geometry from a screen much wider than the offscreen
/// one.
TEST_F(Version1, WindowSettingsAreRestored) {
    const TemporaryHomeDirectory home;
    ASSERT_TRUE(QDir(home.getPath(".")).mkdir("launchscope"));
    ASSERT_TRUE(QFile::copy(QString::fromStdString(kVersion1Prefix + "-settings.conf"),
                            home.getPath("launchscope/launchscope.conf")));
    Application application;
    ui::MainWindow& window = application.getWindow();
    EXPECT_EQ(window.getRequest(), (Request{.workload = "blur", .n = Dim3{30, 20}, .block = Dim3{8, 4}}));
    EXPECT_EQ(window.getModel().getScene().theme.surface, ui::makeDarkTheme().surface);
    EXPECT_EQ(window.getModel().getScene().theme.fontPixels, 16);
    EXPECT_EQ(window.getLaunchPanel().lastRemoteCommand, "ssh gpu-box");

    window.showNormal();
    window.resize(1600, 900);
    QApplication::processEvents();
    const QList<QSplitter*> splitters = window.findChildren<QSplitter*>();
    EXPECT_EQ(splitters.at(0)->sizes().at(0), 0);
    const QList<int> inspectorSizes = splitters.at(1)->sizes();
    EXPECT_NEAR(double(inspectorSizes.at(0)) / inspectorSizes.at(1), 271.0 / 591, 0.05);
}

}  // namespace
}  // namespace launchscope
