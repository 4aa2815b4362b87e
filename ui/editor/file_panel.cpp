#include "editor/file_panel.h"

#include <QDir>
#include <QGridLayout>

#include "editor/argument_row.h"
#include "editor/option_values.h"
#include "graphics/text.h"
#include "support/parse.h"

namespace launchscope::ui {
namespace {

Request clearOverrides(Request request) {
    request.n = request.block = std::nullopt;
    request.grid.reset();
    request.streams = request.segment = std::nullopt;
    KernelFile& file = *request.file;
    file.arguments.clear();
    request.inputs.clear();
    file.sharedBytes.reset();
    request.expected.reset();
    return request;
}

}  // namespace

FilePanel::FilePanel(const FileCallbacks& callbacks)
    : callbacks_(callbacks), kernel_(makeComboBox("kernel", "The kernel to run")), table_(new QVBoxLayout) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 6, 0, 0);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    QToolButton* reset = makeToolButton("Reset", "Guess the launch and all arguments again");
    kernelWidgets_ = {makeLabel("Arguments", LabelStyle::Heading), reset};
    grid->addWidget(kernelWidgets_.front(), 0, 0);
    grid->addWidget(reset, 0, 1, Qt::AlignRight);
    grid->addLayout(table_, 1, 0, 1, 2);
    table_->setSpacing(4);
    addSettings(*grid);
    connect(reset, &QToolButton::clicked, this, [this] { emit chosen(clearOverrides(request_)); });
    connect(kernel_, &QComboBox::textActivated, this,
            [this](const QString& name) { chooseKernel(name.toStdString()); });
}

void FilePanel::addSettings(QGridLayout& grid) {
    defines_ =
        makeOverrideField("defines", "Macros, as for -D: TILE=32 DEBUG", [this](const std::string& text) {
            editFile([&](KernelFile& file) { file.defines = parseOptionValues(text, "-D"); });
        });
    includeDirectories_ = makeOverrideField(
        "includes", "Include directories, as for -I, relative to the source: ../common include",
        [this](const std::string& text) { chooseIncludeDirectories(text); });
    shared_ = makeOverrideField("shared", "Bytes of dynamic shared memory", [this](const std::string& text) {
        editFile([&](KernelFile& file) {
            file.sharedBytes = text.empty() ? std::nullopt : std::optional(parseCount(text));
        });
    });
    expected_ = makeComboBox("expected", "A file with the expected contents of the first output");
    connect(expected_, &QComboBox::activated, this, [this](int item) {
        const DataFilePtr numbers = item == 0 ? nullptr : callbacks_.chooseDataFile();
        if (item != 0 && !numbers) return showOverrides();
        Request request = request_;
        request.expected = numbers;
        emit chosen(request);
    });
    const auto add = [&](const QString& name, QWidget* control) {
        const int row = grid.rowCount();
        QLabel* label = makeLabel(name);
        if (control == expected_ || control == shared_)
            kernelWidgets_.insert(kernelWidgets_.end(), {label, control});
        grid.addWidget(label, row, 0);
        grid.addWidget(control, row, 1);
    };
    add("Expected", expected_);
    add("Shared", shared_);
    add("Macros", defines_);
    add("Includes", includeDirectories_);
}

void FilePanel::chooseIncludeDirectories(const std::string& text) {
    if (!request_.file) return;
    const QDir sourceDirectory = QFileInfo(toQString(request_.file->origin.path)).dir();
    std::vector<std::string> directories = parseOptionValues(text, "-I");
    for (std::string& directory : directories) {
        const QFileInfo info(sourceDirectory, toQString(directory));
        if (!info.isDir()) return emit rejected(formatQString("Includes: {} is not a directory.", directory));
        directory = info.canonicalFilePath().toStdString();
    }
    emit includeDirectoriesChosen(directories);
}

void FilePanel::editFile(const std::function<void(KernelFile&)>& edit) try {
    Request request = request_;
    if (!request.file) return;
    edit(*request.file);
    emit chosen(request);
} catch (const InputError& error) {
    emit rejected(error.what());
}

/// Clears the overrides, which apply only to the previous kernel.
void FilePanel::chooseKernel(const std::string& name) {
    if (name == request_.file->kernel) return;
    Request request = clearOverrides(request_);
    request.file->kernel = name;
    emit chosen(request);
}

void FilePanel::showRequest(const Request& request) {
    if (!request.file || request.program || (request_.file && request.file->name != request_.file->name)) {
        kernel_->clear();
        showArguments({});
    }
    request_ = request;
    setVisible(request.file.has_value());
    for (QWidget* widget : kernelWidgets_) widget->setVisible(!request.program);
    if (request.file) showOverrides();
}

void FilePanel::showResult(const LaunchResult& result) {
    if (!request_.file || request_.program) return;
    sharedBytes_ = result.launch.sharedBytes;
    showKernels(result.kernel.fileKernels);
    const int running = kernel_->findText(toQString(result.kernel.name));
    kernel_->setCurrentIndex(
        running >= 0 ? running : kernel_->findText(toQString(result.kernel.name), Qt::MatchStartsWith));
    showArguments(result.kernel.arguments);
    showOverrides();
}

void FilePanel::showKernels(const std::vector<std::string>& kernels) {
    QStringList names;
    for (const std::string& name : kernels) names << toQString(name);
    if (!names.empty()) setComboBoxItems(*kernel_, names);
}

/// Reuses the rows if the kernel's parameters are unchanged, which preserves the focus and any text being
/// edited.
void FilePanel::showArguments(const std::vector<ArgumentInfo>& arguments) {
    const bool same = std::ranges::equal(arguments, arguments_, [](const auto& a, const auto& b) {
        return a.name == b.name && a.pointer == b.pointer;
    });
    arguments_ = arguments;
    if (same) return;
    for (ArgumentRow* row : std::exchange(rows_, {})) {
        row->disconnect(this);
        row->hide();
        row->deleteLater();
    }
    for (const ArgumentInfo& argument : arguments) {
        ArgumentRow* row = rows_.emplace_back(new ArgumentRow(argument, callbacks_));
        table_->addWidget(row);
        connect(row, &ArgumentRow::rejected, this, &FilePanel::rejected);
        connect(row, &ArgumentRow::chosen, this, [this, name = argument.name](const ArgumentChoice& choice) {
            editFile([&](KernelFile& file) {
                file.arguments[name] = choice;
                if (choice == ArgumentChoice()) file.arguments.erase(name);
            });
        });
    }
}

void FilePanel::showOverrides() {
    const KernelFile& file = *request_.file;
    for (size_t i = 0; i < rows_.size(); ++i) {
        const auto choice = file.arguments.find(arguments_[i].name);
        rows_[i]->showArgument(arguments_[i],
                               choice == file.arguments.end() ? ArgumentChoice() : choice->second);
    }
    showOverride(*defines_, formatOptionValues(file.defines), "NAME=VALUE");
    showOverride(*includeDirectories_, formatOptionValues(file.origin.includeDirectories),
                 "directories, as for -I");
    showOverride(*shared_, file.sharedBytes ? toQString(formatGroupedInteger(*file.sharedBytes)) : QString(),
                 toQString("guess " + formatCount(sharedBytes_, "byte")));
    setComboBoxItems(*expected_, {"none", request_.expected ? toQString(request_.expected->name) : "file…"});
    expected_->setCurrentIndex(request_.expected ? 1 : 0);
}

}  // namespace launchscope::ui
