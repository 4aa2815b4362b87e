#pragma once

#include <QDir>
#include <QSettings>
#include <QTemporaryDir>

namespace launchscope {

/// Sets the home and working directories to a temporary directory, so that the application neither reads nor
/// writes the user's settings and autosaves.
class TemporaryHomeDirectory {
public:
    TemporaryHomeDirectory() {
        for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
            previousVariables_.emplace_back(name, qgetenv(name));
            qputenv(name, directory_.path().toLocal8Bit());
        }
        // Qt caches the settings path after its first use.
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, directory_.path());
        QDir::setCurrent(directory_.path());
    }

    ~TemporaryHomeDirectory() {
        QDir::setCurrent(previousDirectory_);
        for (const auto& [name, value] : previousVariables_) qputenv(name, value);
    }

    QString getPath(const QString& name) const { return directory_.filePath(name); }

private:
    QTemporaryDir directory_;
    QString previousDirectory_ = QDir::currentPath();
    std::vector<std::pair<const char*, QByteArray>> previousVariables_;
};

}  // namespace launchscope
