#include "editor/option_values.h"

#include <QProcess>

#include "graphics/text.h"

namespace launchscope::ui {

std::vector<std::string> parseOptionValues(const std::string& text, const QString& flag) {
    std::vector<std::string> values;
    for (QString word : QProcess::splitCommand(toQString(text))) {
        if (word.startsWith(flag)) word.remove(0, flag.size());
        if (!word.isEmpty()) values.push_back(word.toStdString());
    }
    return values;
}

QString formatOptionValues(const std::vector<std::string>& values) {
    QStringList words;
    for (const std::string& value : values) {
        const QString word = toQString(value).replace('"', R"(""")");
        words << (word.contains(' ') ? '"' + word + '"' : word);
    }
    return words.join(' ');
}

}  // namespace launchscope::ui
