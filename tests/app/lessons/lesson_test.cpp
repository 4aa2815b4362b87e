#include "lessons/lesson.h"

#include <QDir>
#include <QImage>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "app/cli/command_line.h"
#include "engine/recorded_times.h"
#include "engine/runner.h"
#include "files/text_file.h"
#include "lessons/launch_text.h"
#include "lessons/placeholders.h"
#include "options/view_settings.h"
#include "support/error.h"
#include "views/catalogue.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST(Lessons, ByteOrderMarkLineEndingsAndCaseDoNotMatter) {
    const Lesson lesson = parseLesson(
        "a",
        "\xEF\xBB\xBFLaunchScope Lesson 1\r\n# A note\r\nSTEP: One\r\n"
        "Run: MatMul --N 4Ki --Block 16X16 --Grid AUTO\r\nVIEW: Threads\r\nSay: A: {N}\r\n  B\r\n");
    const LessonStep& step = lesson.steps.at(0);
    EXPECT_EQ(step.request, (Request{.workload = "matmul",
                                     .n = Dim3{4096},
                                     .block = Dim3{16, 16},
                                     .grid = GridChoice{},
                                     .recordedTimes = true}));
    EXPECT_EQ(step.view, "threads");
    EXPECT_EQ(step.text, "A: {N} B");
}

TEST(Lessons, ErrorsNameTheLineAndNoFileCanBeNamed) {
    for (const char* line :
         {"run: a.cu", "run: add --profile a", "run: add --export index=a.png", "run: add --csv a",
          "run: add --input a", "run: add --baseline a.cu", "run: --n 5", "run: add --n many", "view: ../a",
          "sweep: all", "sweep: n many", "run: add --zoom index=0", "select: all", "say: {nothing}",
          "colour: red", "words"}) {
        EXPECT_THAT([&] { parseLesson("a", std::string("launchscope lesson 1\nstep: A\n") + line); },
                    ThrowsMessage<InputError>(HasSubstr("a, line 3: ")))
            << line;
    }
    EXPECT_THAT([] { parseLesson("a", "launchscope lesson 2"); },
                ThrowsMessage<InputError>(HasSubstr("line 1")));
    EXPECT_THAT([] { parseLesson("a", "launchscope lesson 1\nstep: A"); },
                ThrowsMessage<InputError>(HasSubstr("line 2")));
}

void checkBuiltInStep(Engine& engine, const LessonStep& step) {
    const std::string text = step.title + step.text + step.question + step.answer;
    EXPECT_FALSE(QString::fromStdString(text).contains(QRegularExpression("[0-9]")))
        << "A number is not from the run";
    const LaunchResult result = engine.run(step.request);
    EXPECT_THAT(fillPlaceholders(text, result, step.viewSettings),
                Not(HasSubstr(std::string(kUnknownValueText))));
    EXPECT_EQ(std::ranges::count(result.findings, Severity::Error, &Finding::severity) != 0,
              step.request.workload.ends_with("-broken") || step.title == "Rounding down");
    EXPECT_EQ(resolveSelection(result, step.viewSettings).index() != 0,
              step.viewSettings.selection.has_value());
    ui::Scene scene = ui::makeScene(result);
    checkViewSettings(result, step.viewSettings);
    applyViewSettings(scene, step.viewSettings);
    EXPECT_EQ(ui::findFigure(step.view)->getPlaceholderText(scene).isEmpty(), step.view != "sweep");
}

TEST(Lessons, EveryBuiltInStepRunsAndTakesItsNumbersFromTheRun) {
    EXPECT_GE(getBuiltInLessons().size(), 12);
    Engine engine;
    for (const Lesson& lesson : getBuiltInLessons()) {
        for (const LessonStep& step : lesson.steps) {
            SCOPED_TRACE(lesson.name + ": " + step.title);
            checkBuiltInStep(engine, step);
        }
    }
}

TEST(Lessons, EveryStepThatShowsTimesHasRecordedOnesWithoutAGpu) {
    const Runner runner = makeLocalRunner();
    size_t timed = 0;
    for (const Lesson& lesson : getBuiltInLessons()) {
        for (const LessonStep& step : lesson.steps) {
            if (!showsTimes(step)) continue;
            SCOPED_TRACE(lesson.name + ": " + step.title + ". See docs/recordings.md.");
            ++timed;
            Request request = step.request;
            request.backend = BackendChoice::Cpu;
            const LaunchResult result = runner.makeBlockingRun()(request, {});
            ASSERT_TRUE(result.trace && result.recordedGpu && result.streams && result.blocks);
            EXPECT_EQ(result.timings.gpuKernel->source, TimeSource::Recorded);
            EXPECT_EQ(result.timings.cpuSerial->source, TimeSource::Measured);
            std::optional<SweepPlan> plan = step.sweep;
            if (plan) plan->request = step.request;
            EXPECT_TRUE(!plan || findRecordedSweep(*plan) != nullptr);
        }
    }
    EXPECT_EQ(timed, getBuiltInRecordings().size());
}

TEST(Lessons, RecordedTimesSupportTheLessonText) {
    const auto getKernelMs = [](std::string_view workload) {
        const auto found = std::ranges::find(getBuiltInRecordings(), workload, [](const Recording& item) {
            return std::string_view(item.result.request.workload);
        });
        return found->result.timings.gpuKernel->ms;
    };
    EXPECT_LT(getKernelMs("transpose-padded"), getKernelMs("transpose"));
    EXPECT_THAT(getKernelMs("matmul") / getKernelMs("matmul-tiled"),
                testing::AllOf(testing::Gt(1), testing::Lt(4)));
}

TEST(Lessons, TheTiledLessonCountsTheSameLoadsWithAndWithoutTiles) {
    EXPECT_THAT(runCli("lesson matmul").out,
                testing::AllOf(HasSubstr("it makes 16,384 loads from global memory"),
                               HasSubstr("16 times fewer: 1,024 in place of 16,384")));
}

TEST(Lessons, ASweepViewNeedsItsSweep) {
    EXPECT_THAT([] { parseLesson("a", "launchscope lesson 1\nstep: A\nrun: add\nview: sweep"); },
                ThrowsMessage<InputError>(HasSubstr("no \"sweep:\" line")));
}

TEST(Lessons, TheCommandPrintsTheTextAndExportsEachFigure) {
    EXPECT_THAT(runCli("lesson").out, HasSubstr("When does the GPU win?"));
    EXPECT_THAT(runCli("lesson absent").errors, HasSubstr("neither a file nor a lesson"));
    const QTemporaryDir directory;
    const CliResult outcome =
        runCli("lesson 2D --size 640x360 --export-to " + directory.filePath("new").toStdString());
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("A 5x4 grid"), HasSubstr("the 408 hatched")));
    EXPECT_EQ(QDir(directory.filePath("new")).entryList(QDir::Files).size(), 3);
    EXPECT_EQ(QImage(directory.filePath("new/02-threads.png")).size(), QSize(640, 360));
}

TEST(Lessons, AnAppendedStepRoundTripsAndNonLessonFilesAreUnchanged) {
    const Request request{.workload = "add-streams",
                          .n = Dim3{2000},
                          .block = Dim3{64},
                          .streams = 3,
                          .memory = HostMemory::Pinned,
                          .timing = false,
                          .recordedTimes = true};
    ui::Scene scene = ui::makeScene(Engine().run(request));
    applyViewSettings(scene, {.colourMode = size_t(ui::ColourMode::Iteration),
                              .selection = SelectionSpec{SelectionSpec::Kind::Element, "a", 7}});
    const QTemporaryDir directory;
    const std::string file = directory.filePath("a.lesson").toStdString();
    const std::string text = formatLessonStep(request, scene, "table");
    appendStep(file, text);
    appendStep(file, text);
    const LessonStep step = loadLesson(file).steps.at(1);
    EXPECT_EQ(step.request, request);
    EXPECT_EQ(step.viewSettings.colourMode, size_t(ui::ColourMode::Iteration));
    EXPECT_EQ(resolveSelection(scene.result, step.viewSettings), ui::Selection(ui::ElementSelection{0, 7}));
    writeTextFile(file, "notes");
    EXPECT_THROW(appendStep(file, text), InputError);
    EXPECT_EQ(readTextFile(file, 100), "notes");
}

TEST(Lessons, ACommandIsQuotedForTheShell) {
    const Request request{.file = KernelFile{.name = "it's $x.cu", .kernel = "sum<float>"}, .n = Dim3{8, 4}};
    EXPECT_EQ(formatCommand(request, {}, "index"),
              R"(launchscope run 'it'\''s $x.cu' --kernel 'sum<float>' --n 8x4 --export index=index.png)");
}

}  // namespace
}  // namespace launchscope
