#include "editor/source_pane.h"

#include <QListWidget>
#include <QVBoxLayout>

#include "editor/source_editor.h"
#include "graphics/text.h"
#include "metrics/program_summary.h"

namespace launchscope::ui {
namespace {

/// Kept short, because it delays every result, and a newer edit cancels the previous run anyway.
constexpr int kDebounceMs = 30;
/// A program takes seconds to compile, so it waits for a pause in typing.
constexpr int kProgramDebounceMs = 700;
constexpr int kMaxMessageRows = 4;

/// Returns the 1-based line of the kernel's definition, or 0 if it is not found.
int findKernelLine(const KernelInfo& kernel) {
    const QString name = toQString(kernel.name).section('<', 0, 0).section("::", -1);
    const QString source = toQString(kernel.source);
    const qsizetype offset = source.indexOf(
        QRegularExpression(R"(__global__[^;{]*\b)" + QRegularExpression::escape(name) + R"(\s*\([^;{]*\{)"));
    return offset < 0 ? 0 : int(source.first(offset).count('\n')) + 1;
}

}  // namespace

SourcePane::SourcePane(const Theme& theme)
    : theme_(theme),
      heading_(makeLabel("Kernel", LabelStyle::Heading)),
      hint_(makeLabel("Type to edit a copy", LabelStyle::Muted)),
      editor_(new SourceEditor(theme)),
      messages_(new QListWidget) {
    editor_->setReadOnly(true);
    heading_->setIndent(6);
    hint_->setContentsMargins(0, 0, 4, 0);
    heading_->setMinimumWidth(1);
    hint_->setWordWrap(false);
    hint_->setMinimumWidth(1);
    messages_->setObjectName("diagnostics");
    messages_->setAccessibleName("Compiler messages");
    messages_->setWordWrap(true);
    messages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    messages_->hide();
    auto* top = new QHBoxLayout;
    top->addWidget(heading_, 1);
    top->addWidget(hint_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 9, 4, 4);
    column->addLayout(top);
    column->addWidget(editor_, 1);
    column->addWidget(messages_);

    debounceTimer_.setSingleShot(true);
    debounceTimer_.setInterval(kDebounceMs);
    connect(editor_, &SourceEditor::edited, &debounceTimer_, qOverload<>(&QTimer::start));
    connect(editor_, &SourceEditor::rejected, this, &SourcePane::rejected);
    connect(&debounceTimer_, &QTimer::timeout, this, &SourcePane::flushEdits);
    const auto goToDiagnostic = [this](const QListWidgetItem* item) {
        goToLine(item->data(Qt::UserRole).toInt());
    };
    connect(messages_, &QListWidget::itemClicked, this, goToDiagnostic);
    connect(messages_, &QListWidget::itemActivated, this, goToDiagnostic);
}

void SourcePane::flushEdits() {
    debounceTimer_.stop();
    if (!editor_->document()->isModified()) return;
    editor_->document()->setModified(false);
    const std::string text = editor_->getSource();
    if (std::exchange(source_, text) != text) emit edited(text);
}

void SourcePane::setSource(const std::string& text) {
    if (source_ == text) return;
    editor_->setSource(source_ = text);
    editor_->document()->setModified(false);
    listDiagnostics({});
    needsScroll_ = true;
}

void SourcePane::showRequest(const Request& request) {
    heading_->setText(request.file ? toQString(request.file->name) : "Kernel");
    hint_->setVisible(!request.file);
    debounceTimer_.setInterval(request.program ? kProgramDebounceMs : kDebounceMs);
    // The editor is read-only until a built-in kernel's source arrives.
    if (request.file || isUserFile_) editor_->setReadOnly(!request.file);
    if (isUserFile_ && !request.file) setSource("");
    isUserFile_ = request.file.has_value();
    if (!request.file) return;
    editor_->setLineWrapMode(QPlainTextEdit::NoWrap);
    setSource(request.file->text);
    if (std::exchange(kernel_, request.file->kernel) != kernel_) needsScroll_ = true;
}

void SourcePane::showResult(const LaunchResult& result) {
    if (editor_->document()->isModified()) return;
    editor_->setReadOnly(false);
    if (!result.request.file) {
        setSource(result.kernel.source);
        editor_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    }
    const bool isKernelShown = isKernelInFirstSource(result);
    std::vector<Diagnostic> marks;
    for (const Finding& finding : result.findings) {
        const int line = finding.file == 0 ? finding.line : 0;
        if (line != 0) marks.push_back({line, finding.severity, finding.message});
        if (finding.hostFile == 0 && finding.hostLine != 0 && finding.hostLine != line)
            marks.push_back({finding.hostLine, finding.severity, finding.message});
    }
    if (needsScroll_ || !(result.request.file || marks.empty() || editor_->hasFocus()))
        scrollToLine(!marks.empty() ? marks.front().line : isKernelShown ? findKernelLine(result.kernel) : 0);
    marks.insert(marks.end(), result.kernel.warnings.begin(), result.kernel.warnings.end());
    editor_->setMarks(marks, isKernelShown ? listLineMetrics(result) : std::vector<LineMetric>());
    listDiagnostics(result.kernel.warnings);
}

void SourcePane::showDiagnostics(const std::vector<Diagnostic>& diagnostics) {
    std::vector<Diagnostic> sorted = diagnostics;
    std::ranges::stable_sort(sorted, {}, &Diagnostic::severity);
    editor_->setMarks(sorted);
    listDiagnostics(sorted);
    if (needsScroll_) scrollToLine(sorted.empty() ? 0 : sorted.front().line);
}

/// Deferred, because the layout has not set the editor's height yet.
void SourcePane::scrollToLine(int line) {
    needsScroll_ = false;
    QTimer::singleShot(0, this, [this, line] { editor_->goToLine(currentLine_ != 0 ? currentLine_ : line); });
}

void SourcePane::listDiagnostics(const std::vector<Diagnostic>& diagnostics) {
    diagnostics_ = diagnostics;
    messages_->clear();
    for (const Diagnostic& diagnostic : diagnostics) {
        const bool error = diagnostic.severity == Severity::Error;
        const QString location =
            diagnostic.line != 0 ? formatQString(", line {}", diagnostic.line) : QString();
        auto* item = new QListWidgetItem(
            (error ? "Error" : "Warning") + location + ": " + toQString(diagnostic.message), messages_);
        item->setForeground(error ? theme_.error : theme_.warning);
        item->setData(Qt::UserRole, diagnostic.line);
    }
    messages_->setFixedHeight(
        int(std::min(messages_->count() + 1, kMaxMessageRows) * theme_.getLineHeight()));
    messages_->setVisible(!diagnostics.empty());
}

void SourcePane::hideComments(bool hidden) {
    editor_->hideComments(hidden);
}

void SourcePane::applyTheme() {
    editor_->applyTheme();
    listDiagnostics(std::exchange(diagnostics_, {}));
}

void SourcePane::setCurrentLine(int number) {
    editor_->setCurrentLine(currentLine_ = number);
}

int SourcePane::getUnwrappedWidth() const {
    return editor_->getUnwrappedWidth() + 2 * (layout()->contentsMargins().left() + 1);  // With the border.
}

void SourcePane::goToLine(int number) {
    editor_->goToLine(number);
    editor_->setFocus();
}

}  // namespace launchscope::ui
