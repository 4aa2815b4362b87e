#pragma once

#include "editor/file_callbacks.h"
#include "graphics/widgets.h"

class QLineEdit;
class QPushButton;

namespace launchscope::ui {

/// The choice between program and kernel mode, and a program's arguments, standard input and output files.
class ProgramPanel : public QWidget {
    Q_OBJECT

public:
    explicit ProgramPanel(const FileCallbacks& callbacks);

    const ProgramSettings& getSettings() const { return settings_; }
    /// Does not emit a signal.
    void setSettings(ProgramSettings settings) { settings_ = std::move(settings); }
    void showRequest(const Request& request);
    void showResult(const LaunchResult& result);

signals:
    /// The user changed the mode or getSettings().
    void modeChosen(bool isProgram);

private:
    QWidget* makeProgramFields();
    void setTypedInput(const std::string& text);

    const FileCallbacks& callbacks_;
    ProgramSettings settings_;
    std::shared_ptr<const ProgramRun> run_;
    QComboBox* mode_;
    QWidget* fields_ = nullptr;
    QLineEdit* arguments_ = nullptr;
    QLineEdit* input_ = nullptr;
    QLabel* details_;
    QPushButton* keep_;
};

}  // namespace launchscope::ui
