#include "files/autosave_store.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

#include "files/text_file.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {

AutosaveStore::AutosaveStore(QString directory) : directory_(std::move(directory)) {}

bool AutosaveStore::tryLockFile(const QString& file) {
    auto lock = std::make_unique<QLockFile>(file + ".lock");
    lock->setStaleLockTime(0);  // A lock becomes stale only when its process exits.
    if (!lock->tryLock()) return false;
    lock_ = std::move(lock);
    file_ = file;
    return true;
}

void AutosaveStore::saveDraft(const Draft& draft) {
    const QJsonObject fields{{"name", draft.name}, {"path", draft.path}, {"text", draft.text}};
    const std::string json = QJsonDocument(fields).toJson().toStdString();
    if (lock_) return writeTextFile(file_.toStdString(), json);
    std::error_code error;
    std::filesystem::create_directories(directory_.toStdString(), error);
    if (error)
        throw InputError(
            formatText("{} could not be created: {}.", directory_.toStdString(), error.message()));
    const QString path = QDir(directory_).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json");
    // QLockFile does not report why it failed, and the write does.
    const bool isLocked = tryLockFile(path);
    writeTextFile(path.toStdString(), json);
    if (isLocked) return;
    QFile::remove(path);
    throw InputError(formatText("No lock file could be created in {}.", directory_.toStdString()));
}

void AutosaveStore::discard() {
    if (lock_) QFile::remove(file_);
    release();
}

void AutosaveStore::release() {
    lock_.reset();
}

std::optional<Draft> AutosaveStore::claimStaleAutosave() {
    for (const QFileInfo& found : QDir(directory_).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        QFile file(found.filePath());
        if (!tryLockFile(file.fileName()) || !file.open(QIODevice::ReadOnly)) continue;
        const QJsonDocument fields = QJsonDocument::fromJson(file.readAll());
        if (fields["text"].isString())
            return Draft{fields["name"].toString(), fields["path"].toString(), fields["text"].toString()};
    }
    release();
    return std::nullopt;
}

}  // namespace launchscope
