#include "desktop/document.h"

#include <QFileDialog>

#include "data/run_limits.h"
#include "desktop/data_actions.h"
#include "desktop/dialogs.h"
#include "files/header_reader.h"
#include "files/kernel_loader.h"
#include "files/program_loader.h"
#include "files/recording_file.h"
#include "files/request_files.h"
#include "files/text_encoding.h"
#include "files/text_file.h"
#include "graphics/text.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr const char* kSourceFilter = "CUDA source (*.cu *.cuh);;All files (*)";
constexpr const char* kSourceKey = "source";

/// Returns nothing if the file cannot be read.
std::optional<std::string> tryReadSourceBytes(const QString& path) try {
    return readFileBytes(path.toStdString(), kMaxSourceBytes);
} catch (const InputError&) {
    return std::nullopt;
}

std::optional<std::string> tryReadSourceText(const QString& path) {
    return tryReadSourceBytes(path).transform(decodeText);
}

void readProgramFiles(ProgramOptions& program, const KernelFile& file, const ui::ProgramSettings& settings) {
    program.otherSources = loadOtherSources(file, settings.otherSourcePaths);
    setProgramInputs(program, file, settings.arguments);
}

}  // namespace

Document::Document(ui::MainWindow& window, const QString& autosaveDirectory)
    : window_(window), autosave_(autosaveDirectory) {
    const auto readSourceHeaders = [this](KernelFile& file) {
        if (isRecordedSource_) return;
        file.origin.path = path_.toStdString();
        readHeaders(file);
    };
    window.setFileCallbacks({[this] { return confirmDiscardChanges(); }, [this] { return chooseDataFile(); },
                             readSourceHeaders, readProgramFiles, [this] { return chooseStandardInput(); },
                             [this](const ProgramRun& run) { keepOutputFiles(run); }});
    autosaveTimer_.setSingleShot(true);
    autosaveTimer_.setInterval(500);
    connect(&autosaveTimer_, &QTimer::timeout, this, &Document::autosaveDraft);
    connect(&window, &ui::MainWindow::requested, this, &Document::syncWithRequest);
}

Document::~Document() {
    window_.setFileCallbacks({});
}

bool Document::hasSource() const {
    window_.flushEdits();
    return window_.getRequest().file.has_value();
}

bool Document::isModified() const {
    return window_.getRequest().file && window_.getRequest().file->text != savedText_;
}

QString Document::getDirectory() const {
    return path_.isEmpty() ? QString() : QFileInfo(path_).path();
}

void Document::syncWithRequest() {
    const std::optional<KernelFile>& file = window_.getRequest().file;
    if (!file) {
        path_.clear();
        savedText_.reset();
        originalBytes_.clear();
        isRecordedSource_ = false;
        window_.setProgramSettings({});
    }
    // The source is registered under its own key, because Save is allowed to overwrite it.
    Paths inputs = listInputPaths(window_.getRequest());
    if (file) std::erase(inputs, file->origin.path);
    setInputPaths(window_, "request", inputs);
    setInputPaths(window_, kSourceKey, {path_.toStdString()});
    setInputPaths(window_, kRecordingKey, {});
    // Qt's modified marker [*] is escaped by doubling it.
    window_.setWindowTitle(file ? ui::toQString(file->name).replace("[*]", "[*][*]") + "[*] – launchscope"
                                : "launchscope");
    window_.setWindowModified(isModified());
    if (!isModified()) return autosave_.discard();
    if (!autosaveTimer_.isActive()) autosaveTimer_.start();
}

void Document::autosaveDraft() try {
    if (!isModified()) return;
    const KernelFile& file = *window_.getRequest().file;
    autosave_.saveDraft({ui::toQString(file.name), path_, ui::toQString(file.text)});
} catch (const InputError& error) {
    window_.showProblem(
        ui::formatQString("Autosave failed, so a crash would lose your edits: {}", error.what()));
}

bool Document::confirmDiscardChanges() {
    window_.flushEdits();
    if (!isModified()) return true;
    const int answer = showMessageBox(
        window_, ui::formatQString("Save your changes to {}?", window_.getRequest().file->name),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer != QMessageBox::Discard) return answer == QMessageBox::Save && save();
    autosaveTimer_.stop();
    autosave_.discard();
    return true;
}

void Document::loadSource(const KernelFile& file, const QString& path, std::optional<std::string> savedText,
                          const ProgramChoices& choices) {
    const Request& before = window_.getRequest();
    Request request{
        .file = file, .backend = before.backend, .device = before.device, .profile = before.profile};
    // If the program's other files cannot be read, the source still opens, in kernel mode.
    runWithErrorDialog(window_, [&] { applyProgramChoices(request, choices); });
    path_ = path;
    savedText_ = std::move(savedText);
    originalBytes_ = path.isEmpty() ? "" : tryReadSourceBytes(path).value_or("");
    isRecordedSource_ = false;
    window_.setProgramSettings({choices.otherSourcePaths, choices.arguments, choices.standardInput,
                                choices.isSandboxDisabled, choices.timeoutSeconds});
    window_.setRequest(request);
}

void Document::open(const QString& path, const SourceChoices& sources) {
    if (isRecordingFile(path.toStdString())) return openRecording(path);
    if (isLessonFile(path.toStdString())) {
        runWithErrorDialog(window_, [&] { openLesson_(path); });
        return;
    }
    // Read twice: first so that an unreadable file fails before the prompt, then because the prompt may save
    // it.
    const auto read = [&] { return loadFirstSource(path.toStdString(), sources); };
    runWithErrorDialog(window_, [&] {
        read();
        if (!confirmDiscardChanges()) return;
        const KernelFile file = read();
        loadSource(file, QFileInfo(path).absoluteFilePath(), file.text, sources.program);
    });
}

void Document::chooseAndOpen() {
    const QString path = QFileDialog::getOpenFileName(
        &window_, "Open", getDirectory(),
        "Source, recordings and lessons (*.cu *.cuh *.lscope *.lesson);;All files (*)");
    if (!path.isEmpty()) open(path);
}

void Document::createSource(const std::string& text, bool startsModified) {
    runWithErrorDialog(window_, [&] {
        if (text.size() > kMaxSourceBytes)
            throw InputError(formatText("The source has {}, and the limit is {}.",
                                        formatCount(text.size(), "byte"), formatBytes(kMaxSourceBytes)));
        if (confirmDiscardChanges())
            loadSource({.text = text}, {}, startsModified ? std::nullopt : std::optional(text));
    });
}

bool Document::save() {
    if (path_.isEmpty()) return saveAs();
    const std::optional<std::string> diskText = tryReadSourceText(path_);
    if (diskText && diskText != savedText_ &&
        showMessageBox(window_, path_ + " was changed by another program. Overwrite it?",
                       QMessageBox::Save | QMessageBox::Cancel) != QMessageBox::Save)
        return false;
    return writeSource(path_);
}

bool Document::saveAs() {
    const QString path =
        askForSavePath(window_, "Save as", ui::toQString(window_.getRequestAsUserFile().file->name),
                       kSourceFilter, getDirectory());
    return !path.isEmpty() && writeSource(path);
}

bool Document::writeSource(const QString& path) {
    window_.flushEdits();
    Request request = window_.getRequestAsUserFile();
    const auto writeText = [&] {
        checkOutputPaths({path.toStdString()}, getInputPaths(window_, kSourceKey));
        const std::string bytes = encodeText(request.file->text, originalBytes_);
        writeTextFile(path.toStdString(), bytes);
        originalBytes_ = bytes;
    };
    if (!runWithErrorDialog(window_, writeText)) return false;
    path_ = QFileInfo(path).absoluteFilePath();
    savedText_ = request.file->text;
    isRecordedSource_ = false;
    request.file->name = QFileInfo(path).fileName().toStdString();
    if (request != window_.getRequest()) window_.setRequest(request);
    syncWithRequest();
    return true;
}

void Document::offerRecovery() {
    while (const std::optional<Draft> draft = autosave_.claimStaleAutosave()) {
        const int answer =
            showMessageBox(window_,
                           "launchscope ended with unsaved changes to " +
                               (draft->path.isEmpty() ? draft->name : draft->path) + ". Open them?",
                           QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel);
        if (answer == QMessageBox::Discard) {
            autosave_.discard();
            continue;
        }
        if (answer != QMessageBox::Open) return autosave_.release();
        KernelFile file{.name = draft->name.toStdString(), .text = draft->text.toStdString()};
        file.origin.path = draft->path.toStdString();
        readHeaders(file);
        return loadSource(file, draft->path, tryReadSourceText(draft->path));
    }
}

DataFilePtr Document::chooseDataFile() {
    const QString path = QFileDialog::getOpenFileName(&window_, "Choose a data file", getDirectory());
    DataFilePtr numbers;
    if (!path.isEmpty())
        runWithErrorDialog(window_, [&] { numbers = loadDataFileInBackground(window_, path); });
    return numbers;
}

}  // namespace launchscope
