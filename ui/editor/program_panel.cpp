#include "editor/program_panel.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

#include "editor/argument_row.h"
#include "editor/option_values.h"
#include "graphics/text.h"

namespace launchscope::ui {
namespace {

constexpr size_t kMaxTypedInputBytes = 4096;

/// Returns the text of the input field: the typed text, or the path of a file after "<".
QString formatStandardInput(const ProgramFilePtr& input) {
    if (!input) return {};
    if (!input->path.empty()) return "< " + toQString(input->path);
    if (input->bytes.size() > kMaxTypedInputBytes) return "< " + toQString(formatBytes(input->bytes.size()));
    return toQString(input->bytes).trimmed().replace('\n', R"(\n)");
}

}  // namespace

ProgramPanel::ProgramPanel(const FileCallbacks& callbacks)
    : callbacks_(callbacks),
      mode_(makeComboBox("mode", "Run the whole program from main, or one kernel on generated data")),
      details_(makeLabel({}, LabelStyle::Muted)),
      keep_(new QPushButton) {
    mode_->addItems({"Program", "Kernel"});
    details_->setMinimumWidth(1);
    keep_->setObjectName("keep");
    keep_->setToolTip("Save the files that the program wrote");
    keep_->hide();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeLabel("Mode"), 0, 0);
    grid->addWidget(mode_, 0, 1);
    grid->addWidget(fields_ = makeProgramFields(), 1, 0, 1, 2);
    connect(mode_, &QComboBox::activated, this, [this](int item) { emit modeChosen(item == 0); });
    connect(keep_, &QPushButton::clicked, this, [this] {
        if (const std::shared_ptr<const ProgramRun> run = run_) callbacks_.keepOutputFiles(*run);
    });
}

QWidget* ProgramPanel::makeProgramFields() {
    arguments_ =
        makeOverrideField("arguments", "The program's arguments. It can read the files that they name",
                          [this](const std::string& text) {
                              settings_.arguments = parseOptionValues(text);
                              emit modeChosen(true);
                          });
    input_ = makeOverrideField("standard input", R"(The program's standard input, with \n between lines)",
                               [this](const std::string& text) { setTypedInput(text); });
    QToolButton* chooseInput = makeToolButton("File…", "Read the standard input from a file");
    connect(chooseInput, &QToolButton::clicked, this, [this] {
        ProgramFilePtr input = callbacks_.chooseStandardInput();
        if (!input) return;
        settings_.standardInput = std::move(input);
        emit modeChosen(true);
    });
    auto* fields = new QWidget;
    auto* grid = new QGridLayout(fields);
    grid->setContentsMargins(0, 0, 0, 6);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeLabel("Arguments"), 0, 0);
    grid->addWidget(arguments_, 0, 1, 1, 2);
    grid->addWidget(makeLabel("Input"), 1, 0);
    grid->addWidget(input_, 1, 1);
    grid->addWidget(chooseInput, 1, 2);
    grid->addWidget(details_, 2, 0, 1, 3);
    grid->addWidget(keep_, 3, 0, 1, 3);
    return fields;
}

void ProgramPanel::setTypedInput(const std::string& text) {
    const std::string bytes = toQString(text).replace(R"(\n)", "\n").toStdString() + '\n';
    settings_.standardInput =
        text.empty() ? nullptr : std::make_shared<ProgramFile>(ProgramFile{"stdin", bytes});
    emit modeChosen(true);
}

void ProgramPanel::showRequest(const Request& request) {
    setVisible(request.file.has_value());
    mode_->setCurrentIndex(request.program ? 0 : 1);
    fields_->setVisible(request.program.has_value());
    if (!request.program) return showResult({});
    showOverride(*arguments_, formatOptionValues(settings_.arguments), "none");
    showOverride(*input_, formatStandardInput(settings_.standardInput), "empty");
    QStringList details;
    for (const KernelFile& source : request.program->otherSources) details << toQString(source.name);
    if (!details.isEmpty()) details = {"With " + details.join(", ") + "."};
    if (request.program->isSandboxDisabled) details << "Host code runs without a sandbox.";
    setTextOrHide(*details_, details.join(' '));
}

void ProgramPanel::showResult(const LaunchResult& result) {
    run_ = result.program;
    const size_t fileCount = run_ ? run_->outputFiles.size() : 0;
    keep_->setText(formatQString("Keep {}…", formatCount(fileCount, "output file")));
    keep_->setVisible(fileCount != 0);
}

}  // namespace launchscope::ui
