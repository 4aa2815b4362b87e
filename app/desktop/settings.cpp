#include "desktop/settings.h"

#include <QAction>
#include <QTemporaryDir>

#include "files/text_file.h"
#include "lessons/launch_text.h"
#include "lessons/lesson.h"
#include "support/error.h"
#include "support/text.h"
#include "window/main_window.h"
#include "window/menus.h"

namespace launchscope {

void saveSettings(QSettings& settings, const ui::MainWindow& window) {
    settings.setValue("dark", window.findChild<QAction*>("dark")->isChecked());
    settings.setValue("text", window.getNormalFontPixels());
    Request request = window.getRequest();
    if (request.file) return;
    request.backend = BackendChoice::Auto;  // The next start may find other devices.
    request.device.reset();
    request.inputs.clear();
    request.expected.reset();
    settings.setValue("layout", window.saveLayout());
    settings.setValue("launch", QString::fromStdString(formatLaunchOptions(request)));
}

void updateSettingsFile(const QString& path, const std::function<void(QSettings&)>& update) {
    // QSettings replaces its file with a truncated one on a full disk, and reports success. So it writes a
    // temporary file, which is verified and then saved.
    const QTemporaryDir directory;
    const QString stagedPath = directory.filePath("staged.ini");
    const QString verifiedPath = directory.filePath("verified.ini");
    const auto require = [&](bool succeeded) {
        if (succeeded) return;
        throw InputError(formatText("{} was not updated: {} is full or cannot be written.",
                                    path.toStdString(), QDir::tempPath().toStdString()));
    };
    require(directory.isValid());
    const QSettings current(path, QSettings::IniFormat);
    QSettings staged(stagedPath, QSettings::IniFormat);
    for (const QString& key : current.allKeys()) staged.setValue(key, current.value(key));
    update(staged);
    const QStringList keys = staged.allKeys();
    QVariantMap values;
    for (const QString& key : keys) values[key] = staged.value(key);
    staged.sync();
    require(QFile::rename(stagedPath, verifiedPath));  // QSettings caches the values of a path that it wrote.
    const QSettings verified(verifiedPath, QSettings::IniFormat);
    for (const QString& key : keys)
        require(verified.contains(key) && verified.value(key).toByteArray() == values[key].toByteArray());
    QDir().mkpath(QFileInfo(path).path());
    writeTextFile(path.toStdString(), readFileBytes(verifiedPath.toStdString(), UINT64_MAX));
}

Request restoreSettings(const QSettings& settings, ui::MainWindow& window,
                        const Request& initialRequest) try {
    window.restoreLayout(settings.value("layout").toByteArray());
    window.findChild<QAction*>("dark")->setChecked(settings.value("dark").toBool());
    ui::setTextSize(window, settings.value("text", ui::Theme().fontPixels).toInt());
    Request request{.profile = initialRequest.profile};
    ViewSettings viewSettings;
    readLaunch(settings.value("launch").toString().toStdString(), request, viewSettings);
    return request;
} catch (const InputError&) {
    return initialRequest;
}

}  // namespace launchscope
