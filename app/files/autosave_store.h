#pragma once

#include <QLockFile>
#include <QString>
#include <memory>
#include <optional>

namespace launchscope {

/// Unsaved source text.
struct Draft {
    QString name;
    QString path;  ///< Empty if the source has never been saved.
    QString text;
};

/// Autosaves one window's unsaved edits to its own file, which stays locked while the process runs.
class AutosaveStore {
public:
    explicit AutosaveStore(QString directory);

    /// Throws InputError.
    void saveDraft(const Draft& draft);
    void discard();
    /// Returns the newest draft whose process has exited, if any. This store owns its file until discard() or
    /// release().
    std::optional<Draft> claimStaleAutosave();
    /// Unlocks the file without deleting it, so that a later start can offer it.
    void release();

private:
    bool tryLockFile(const QString& file);

    QString directory_;
    QString file_;
    std::unique_ptr<QLockFile> lock_;
};

}  // namespace launchscope
