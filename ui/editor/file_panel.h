#pragma once

#include "data/launch_result.h"
#include "editor/file_callbacks.h"
#include "graphics/widgets.h"

class QGridLayout;
class QLineEdit;
class QVBoxLayout;

namespace launchscope::ui {

class ArgumentRow;

/// The settings of a user's file: its kernel, macros, shared memory, arguments and expected output.
class FilePanel : public QWidget {
    Q_OBJECT

public:
    explicit FilePanel(const FileCallbacks& callbacks);

    /// The launch panel shows this combo box above its own controls.
    QComboBox* getKernelComboBox() const { return kernel_; }
    void showRequest(const Request& request);
    void showResult(const LaunchResult& result);
    /// Lists the kernel names, also for a file that does not compile.
    void showKernels(const std::vector<std::string>& kernels);

signals:
    void chosen(const launchscope::Request& request);
    void includeDirectoriesChosen(const std::vector<std::string>& directories);
    void rejected(const QString& reason);

private:
    void editFile(const std::function<void(KernelFile&)>& edit);
    void chooseKernel(const std::string& name);
    void chooseIncludeDirectories(const std::string& text);
    void addSettings(QGridLayout& grid);
    void showArguments(const std::vector<ArgumentInfo>& arguments);
    void showOverrides();

    const FileCallbacks& callbacks_;
    Request request_;
    std::vector<ArgumentInfo> arguments_;
    std::vector<ArgumentRow*> rows_;
    std::vector<QWidget*> kernelWidgets_;  ///< They are hidden for a program.
    QComboBox* kernel_;
    QVBoxLayout* table_;
    QLineEdit* defines_ = nullptr;
    QLineEdit* includeDirectories_ = nullptr;
    QLineEdit* shared_ = nullptr;
    QComboBox* expected_ = nullptr;
    uint64_t sharedBytes_ = 0;  ///< From the last run.
};

}  // namespace launchscope::ui
