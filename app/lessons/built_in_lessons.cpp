#include "lessons/lesson.h"

namespace launchscope {

const std::vector<Lesson>& getBuiltInLessons() {
    static const std::vector<Lesson> kLessons = [] {
        const std::initializer_list<std::pair<const char*, const char*>> texts{
#include "lessons.inc"
        };
        std::vector<Lesson> lessons;
        lessons.reserve(texts.size());
        for (const auto& [name, text] : texts) lessons.push_back(parseLesson(name, text));
        return lessons;
    }();
    return kLessons;
}

}  // namespace launchscope
