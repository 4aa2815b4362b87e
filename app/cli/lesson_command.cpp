
#include <ostream>

#include "cli/commands.h"
#include "cli/via_option.h"
#include "desktop/export.h"
#include "export/output_paths.h"
#include "lessons/lesson.h"
#include "lessons/placeholders.h"
#include "options/options.h"
#include "support/format.h"
#include "support/parse.h"

namespace launchscope {
namespace {

struct LessonOptions {
    std::string name;
    std::string via;
    std::filesystem::path directory;
    Dim3 size{1920, 1080};
};

Lesson findLesson(const std::string& name) {
    const auto builtIn = std::ranges::find(getBuiltInLessons(), toLowerCase(name), &Lesson::name);
    if (builtIn != getBuiltInLessons().end()) return *builtIn;
    if (!std::filesystem::exists(name))
        throw InputError(
            formatText("\"{}\" is neither a file nor a lesson that `launchscope lesson` lists.", name));
    return loadLesson(name);
}

std::filesystem::path getFigurePath(const LessonOptions& options, const LessonStep& step, size_t number) {
    return options.directory / formatText("{:02}-{}.png", number, step.view);
}

void runLessonStep(std::ostream& out, const Runner& runner, const LessonStep& step, size_t number,
                   const LessonOptions& options) {
    const LaunchResult result = runner.makeBlockingRun()(step.request, {});
    printText(out, "\n{}. {}\n", number, step.title);
    for (const std::string& text : {step.text, step.question, step.answer}) {
        if (!text.empty()) out << fillPlaceholders(text, result, step.viewSettings) << '\n';
    }
    if (options.directory.empty()) return;
    const std::filesystem::path file = getFigurePath(options, step, number);
    ViewSettings viewSettings = step.viewSettings;
    if (std::optional<SweepPlan> plan = step.sweep) {
        plan->request = step.request;
        viewSettings.sweep = std::make_shared<Sweep>(runner.sweep(*plan, {}, [](const Sweep&) {}));
    }
    exportViews(result, {{step.view, file}}, options.size, viewSettings);
    out << "Figure: " << file.string() << '\n';
}

void runLesson(std::ostream& out, std::ostream& errors, const LessonOptions& options) {
    const Lesson lesson = findLesson(options.name);
    checkExports({}, options.size);
    if (!options.directory.empty()) {
        Paths figures;
        for (const LessonStep& step : lesson.steps)
            figures.push_back(getFigurePath(options, step, figures.size() + 1));
        checkOutputPaths(figures, {lesson.path});
        std::filesystem::create_directories(options.directory);
    }
    const Runner runner = connectRunner(options.via, errors);
    out << lesson.title << '\n';
    size_t number = 0;
    for (const LessonStep& step : lesson.steps) {
        try {
            runLessonStep(out, runner, step, ++number, options);
        } catch (const InputError& error) {
            throw InputError(formatText("{}, line {}: {}", lesson.name, step.line, error.what()));
        }
    }
}

}  // namespace

Command makeLessonCommand() {
    const auto options = std::make_shared<LessonOptions>();
    Command command{"lesson",
                    "List the lessons, or run one and print its text",
                    {makeValueOption("name", "NAME|FILE", "A built-in lesson or a lesson file", options->name,
                                     std::identity()),
                     makeValueOption("--export-to", "DIR", "Save each step's figure in this directory",
                                     options->directory, std::identity()),
                     makeSizeOption(options->size), makeViaOption(options->via)}};
    command.run = [options](std::ostream& out, std::ostream& errors) {
        if (!options->name.empty()) {
            runLesson(out, errors, *options);
            return kNoErrorFound;
        }
        if (!options->directory.empty()) throw InputError("--export-to needs a lesson's name or file.");
        for (const Lesson& lesson : getBuiltInLessons())
            printText(out, "{:<16}{} ({})\n", lesson.name, lesson.title,
                      formatCount(lesson.steps.size(), "step"));
        return kNoErrorFound;
    };
    return command;
}

}  // namespace launchscope
