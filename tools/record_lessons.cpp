// Makes resources/recordings. Run it on a GPU after changing a step that shows times, or its kernel.

#include "engine/runner.h"
#include "files/recording_file.h"
#include "lessons/lesson.h"
#include "support/text.h"

using namespace launchscope;

int main(int argc, char** argv) try {
    if (argc != 2) throw InputError("Usage: record_lessons OUTPUT_DIRECTORY");
    const Runner runner = makeLocalRunner();
    if (const Machine machine = runner.getMachine({}); machine.gpus.empty())
        throw InputError(machine.noGpuReason);
    for (const Lesson& lesson : getBuiltInLessons()) {
        for (size_t number = 0; const LessonStep& step : lesson.steps) {
            ++number;
            if (!showsTimes(step)) continue;
            Recording recording{runner.makeBlockingRun()(step.request, {})};
            recording.result.dropTrace();  // The interpreter reproduces the trace.
            if (std::optional<SweepPlan> plan = step.sweep) {
                plan->request = step.request;
                recording.sweep = std::make_shared<Sweep>(runner.sweep(*plan, {}, [](const Sweep&) {}));
            }
            saveRecording(std::filesystem::path(argv[1]) / formatText("{}-{}.lscope", lesson.name, number),
                          recording);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
