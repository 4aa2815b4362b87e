#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "options/view_settings.h"

// Lessons are untrusted input: no field can name a file to read or write.

namespace launchscope {

constexpr std::string_view kLessonVersionLine = "launchscope lesson 1";

struct LessonStep {
    int line = 0;
    std::string title;
    std::string text;
    std::string question;
    std::string answer;
    Request request;
    std::optional<SweepPlan> sweep;  ///< Its `request` member is not set.
    ViewSettings viewSettings;
    std::string view = "index";
};

struct Lesson {
    std::string name;  ///< The built-in lesson's name, or the file name.
    std::string title;
    std::vector<LessonStep> steps;  ///< Never empty.
    std::filesystem::path path;     ///< Empty for a built-in lesson.
};

/// Whether the step's view or placeholders show GPU times.
bool showsTimes(const LessonStep& step);

/// Throws an InputError that names the line.
Lesson parseLesson(const std::string& name, const std::string& text);
/// Throws InputError.
Lesson loadLesson(const std::filesystem::path& file);
/// Returns the built-in lessons in course order.
const std::vector<Lesson>& getBuiltInLessons();

/// Reads a built-in workload with its launch and view options. Throws InputError.
void readLaunch(const std::string& text, Request& request, ViewSettings& viewSettings);

}  // namespace launchscope
