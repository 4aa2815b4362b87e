#include <QDir>

#include <gmock/gmock.h>

#include "engine/runner.h"
#include "files/text_file.h"
#include "lessons/lesson.h"
#include "lessons/placeholders.h"
#include "mutation.h"
#include "options/view_settings.h"
#include "scene/scene.h"
#include "support/error.h"

namespace launchscope {
namespace {

TEST(LessonFiles, ADamagedLessonIsRejectedOrCanBePlayed) {
    const QFileInfoList files = QDir(LAUNCHSCOPE_SOURCE "/resources/lessons").entryInfoList({"*.lesson"});
    ASSERT_FALSE(files.empty());
    const LaunchResult result =
        makeLocalRunner().makeBlockingRun()({.n = Dim3{100}, .backend = BackendChoice::Cpu}, {});
    int acceptedCount = 0;
    int rejectedCount = 0;
    for (int iteration = 0; iteration < getIterationCount(200); ++iteration) {
        const std::string text =
            readTextFile(files[iteration % files.size()].filePath().toStdString(), 1 << 20);
        Lesson lesson;
        try {
            lesson = parseLesson("a.lesson", Mutator(iteration).mutate(text));
            ++acceptedCount;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr("a.lesson")) << iteration;
            ++rejectedCount;
        }
        // `result` is from a different launch, so the step's selection is often missing from it.
        for (const LessonStep& step : lesson.steps) {
            ui::Scene scene = ui::makeScene(result);
            applyViewSettings(scene, step.viewSettings);
            for (const std::string& words : {step.text, step.question, step.answer})
                EXPECT_EQ(fillPlaceholders(words, result, step.viewSettings).empty(), words.empty())
                    << iteration;
        }
    }
    EXPECT_GT(acceptedCount, 0);
    EXPECT_GT(rejectedCount, 0);
}

}  // namespace
}  // namespace launchscope
