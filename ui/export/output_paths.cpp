#include "export/output_paths.h"

#include <QObject>
#include <QVariantMap>

#include "export/saved_file.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kInputPathsProperty = "inputPaths";

/// Returns the file that saving to `path` would create or replace. Saving follows dangling symlinks too.
fs::path resolveTarget(fs::path path) {
    constexpr int kMaxSymlinkDepth = 40;
    std::error_code ignored;
    for (int depth = 0; depth < kMaxSymlinkDepth && fs::is_symlink(path, ignored); ++depth)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool isSameFile(const fs::path& left, const fs::path& right) {
    std::error_code ignored;
    if (fs::equivalent(left, right, ignored)) return true;
    const fs::path target = resolveTarget(left);
    return !target.empty() && target == resolveTarget(right);
}

}  // namespace

void checkOutputPaths(const Paths& outputs, const Paths& inputs) {
    Paths checked;
    for (const fs::path& output : outputs) {
        if (output.empty() || isSpecialFile(output)) continue;
        for (const fs::path& input : inputs) {
            if (!isSameFile(output, input)) continue;
            throw InputError(formatText("The output {} would overwrite the input {}. Choose another path.",
                                        output.string(), input.string()));
        }
        for (const fs::path& other : checked) {
            if (!isSameFile(output, other)) continue;
            throw InputError(formatText("The outputs {} and {} are the same file. Give each its own path.",
                                        other.string(), output.string()));
        }
        checked.push_back(output);
    }
}

void setInputPaths(QObject& window, const char* key, const Paths& paths) {
    QStringList names;
    for (const fs::path& path : paths) names << QString::fromStdString(path.string());
    QVariantMap namesByKey = window.property(kInputPathsProperty).toMap();
    namesByKey[key] = names;
    window.setProperty(kInputPathsProperty, namesByKey);
}

Paths getInputPaths(const QObject& widget, const char* excludedKey) {
    Paths paths;
    for (const QObject* object = &widget; object != nullptr; object = object->parent()) {
        QVariantMap namesByKey = object->property(kInputPathsProperty).toMap();
        namesByKey.remove(excludedKey);
        for (const QVariant& names : std::as_const(namesByKey)) {
            for (const QString& name : names.toStringList()) paths.emplace_back(name.toStdString());
        }
    }
    return paths;
}

}  // namespace launchscope
