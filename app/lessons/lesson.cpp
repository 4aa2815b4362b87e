#include "lessons/lesson.h"

#include <QStringList>
#include <set>

#include "data/launch_parse.h"
#include "files/text_file.h"
#include "lessons/placeholders.h"
#include "options/options.h"
#include "support/parse.h"
#include "support/text.h"
#include "workloads/workload.h"

namespace launchscope {
namespace {

constexpr auto kLessonOptions = std::to_array<std::string_view>(
    {"workload",  "--n",      "--block",   "--grid",      "--streams", "--segment",     "--work",
     "--memory",  "--order",  "--backend", "--no-timing", "--index",   "--cc",          "--colour",
     "--log",     "--group",  "--play-to", "--thread",    "--line",    "--instruction", "--step",
     "--barrier", "--buffer", "--select",  "--zoom"});

struct LessonField {
    int line = 0;
    std::string key;
    std::string value;
};

InputError makeLineError(const std::string& name, int line, std::string_view what) {
    return InputError{formatText("{}, line {}: {}", name, line, what)};
}

SweepPlan parseStepSweep(const std::string& text) {
    SweepPlan plan;
    const size_t space = text.find(' ');
    makeEnumOption<SweepAxis>("sweep", "", plan.over).read(text.substr(0, space));
    if (space != std::string::npos) plan.values = parseSizes(text.substr(space + 1));
    return plan;
}

std::string parseStepView(const std::string& view) {
    if (view == "all")
        throw InputError("The view \"all\" is not allowed in a lesson. Name one view, or \"window\".");
    checkView(view);
    return view;
}

/// An indented line continues the field above it.
std::vector<LessonField> parseLessonFields(const std::string& name, const std::string& text) {
    std::vector<LessonField> fields;
    bool hasVersionLine = false;
    int number = 0;
    for (const QString& raw : QString::fromStdString(text).remove(QChar::ByteOrderMark).split('\n')) {
        ++number;
        const QString line = raw.simplified();
        if (line.isEmpty() || line.startsWith('#')) continue;
        if (!std::exchange(hasVersionLine, true)) {
            if (line.toLower().toStdString() == kLessonVersionLine) continue;
            throw makeLineError(name, number,
                                formatText("The first line of a lesson must be \"{}\".", kLessonVersionLine));
        }
        if (raw.front().isSpace() && !fields.empty()) {
            fields.back().value += " " + line.toStdString();
        } else if (line.contains(':')) {
            fields.push_back({number, line.section(':', 0, 0).trimmed().toLower().toStdString(),
                              line.section(':', 1).trimmed().toStdString()});
        } else {
            throw makeLineError(
                name, number, "Each line must be \"key: value\", or be indented to continue the line above.");
        }
    }
    return fields;
}

void readStepField(LessonStep& step, const std::string& key, const std::string& value) {
    step.request.recordedTimes = true;
    if (key == "run") return readLaunch(value, step.request, step.viewSettings);
    if (key == "view") {
        step.view = parseStepView(toLowerCase(value));
    } else if (key == "sweep") {
        step.sweep = parseStepSweep(value);
    } else if (key == "select") {
        step.viewSettings.selection = parseSelection(toLowerCase(value));
    } else if (key == "say" || key == "ask" || key == "answer") {
        checkPlaceholders(value);
        (key == "say" ? step.text : key == "ask" ? step.question : step.answer) = value;
    } else {
        throw InputError(formatText(
            "\"{}\" is not a lesson key. The keys are step, run, sweep, view, select, say, ask and answer.",
            key));
    }
}

void checkStep(const std::string& name, const LessonStep& step) {
    if (step.request.workload.empty())
        throw makeLineError(name, step.line, "This step has no \"run:\" line.");
    if (step.view == "sweep" && !step.sweep)
        throw makeLineError(name, step.line, "This step shows a sweep, but has no \"sweep:\" line.");
    if (step.question.empty() && !step.answer.empty())
        throw makeLineError(name, step.line, "This step has an answer, but no \"ask:\" line.");
}

}  // namespace

bool showsTimes(const LessonStep& step) {
    const std::string text = step.text + step.question + step.answer;
    const std::set<std::string> timedViews{"timing", "streams", "blocks", "sweep", "window"};
    return timedViews.contains(step.view) || text.find("{gpu_") != std::string::npos ||
           text.find("{overlap}") != std::string::npos;
}

void readLaunch(const std::string& text, Request& request, ViewSettings& viewSettings) {
    OutputOptions output;
    output.views.viewSettings = viewSettings;
    Command command;
    addRequestOptions(command, request);
    addOutputOptions(command, output);
    for (Option& option : command.options) {
        if (std::ranges::count(kLessonOptions, option.name) != 0) continue;
        option.read = [name = option.name](const std::string&) {
            throw InputError(name + " is not allowed in a lesson.");
        };
    }
    request.workload.clear();
    command.options.front().read = [&request](const std::string& name) {
        request.workload = findWorkload(name).info.name;
    };
    readOptions(command, toLowerCase(text));
    if (request.workload.empty()) throw InputError("The launch names no workload.");
    viewSettings = output.views.viewSettings;
}

Lesson parseLesson(const std::string& name, const std::string& text) {
    Lesson lesson{name, name};
    std::set<std::string> seenKeys;
    for (const LessonField& field : parseLessonFields(name, text)) {
        try {
            if (field.key == "step") {
                lesson.steps.push_back(
                    {.line = field.line, .title = field.value, .request = {.workload = ""}});
                seenKeys.clear();
            } else if (!seenKeys.insert(field.key).second) {
                throw InputError(
                    formatText("\"{}:\" appears twice. Indent a line to continue it.", field.key));
            } else if (!lesson.steps.empty()) {
                readStepField(lesson.steps.back(), field.key, field.value);
            } else if (field.key == "title") {
                lesson.title = field.value;
            } else {
                throw InputError("Only \"title:\" is allowed before the first \"step:\".");
            }
        } catch (const InputError& error) {
            throw makeLineError(name, field.line, error.what());
        }
    }
    if (lesson.steps.empty()) throw InputError(name + " has no \"step:\" line.");
    for (const LessonStep& step : lesson.steps) checkStep(name, step);
    return lesson;
}

Lesson loadLesson(const std::filesystem::path& file) {
    Lesson lesson = parseLesson(file.filename().string(), readTextFile(file, 1 << 20));
    lesson.path = file;
    return lesson;
}

}  // namespace launchscope
