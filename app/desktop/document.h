#pragma once

#include <QObject>
#include <QTimer>

#include "data/program_run.h"
#include "files/autosave_store.h"
#include "options/program_choices.h"

namespace launchscope {

namespace ui {
class MainWindow;
}

/// The window's source file or recording. Opens, saves and autosaves it, so that no edit is lost.
class Document : public QObject {
public:
    Document(ui::MainWindow& window, const QString& autosaveDirectory);
    ~Document() override;

    // These three functions first prompt to save any unsaved edits.
    void open(const QString& path, const SourceChoices& sources = {});
    void chooseAndOpen();
    /// Starts an untitled source. With `startsModified`, `text` counts as unsaved at once.
    void createSource(const std::string& text, bool startsModified);

    /// Sets the handler that open() calls for lesson files. The handler may throw InputError.
    void setLessonOpener(std::function<void(const QString&)> open) { openLesson_ = std::move(open); }

    /// Whether the kernel is the user's own, and not a built-in one.
    bool hasSource() const;
    const QString& getPath() const { return path_; }
    /// Returns false if the user cancels or the write fails.
    bool save();
    bool saveAs();
    /// Asks where to save the run and the sweep that are shown.
    void saveRecording();
    /// Offers to restore the autosaved edits of a process that crashed.
    void offerRecovery();

private:
    /// The key for setInputPaths() of the recording that is shown.
    static constexpr const char* kRecordingKey = "recording";

    void openRecording(const QString& path);
    bool isModified() const;
    bool confirmDiscardChanges();
    /// Runs the whole program if `choices` ask for it, or if they allow it and a source defines main.
    void loadSource(const KernelFile& file, const QString& path, std::optional<std::string> savedText,
                    const ProgramChoices& choices = {});
    bool writeSource(const QString& path);
    void syncWithRequest();
    void autosaveDraft();
    DataFilePtr chooseDataFile();
    ProgramFilePtr chooseStandardInput();
    void keepOutputFiles(const ProgramRun& run);
    QString getDirectory() const;

    ui::MainWindow& window_;
    AutosaveStore autosave_;
    std::function<void(const QString&)> openLesson_ = [](const QString&) {};
    QTimer autosaveTimer_;
    QString path_;                          ///< Empty until the source has a file.
    std::optional<std::string> savedText_;  ///< The text as last loaded or saved, if any.
    std::string originalBytes_;             ///< The contents of the file when it was last read or saved.
    bool isRecordedSource_ = false;  ///< The source came from a recording, and may read no header from disk.
};

}  // namespace launchscope
