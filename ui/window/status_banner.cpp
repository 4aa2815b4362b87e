#include "window/status_banner.h"

#include <QHBoxLayout>
#include <QProgressBar>

#include "graphics/text.h"
#include "metrics/program_summary.h"
#include "metrics/verdict.h"

namespace launchscope::ui {
namespace {

constexpr int kProgressSteps = 1000;

QString formatFaultSummary(const LaunchResult& result) {
    QStringList faults;
    const auto add = [&](uint64_t count, std::string_view noun, std::string_view fault) {
        if (count != 0) faults << formatQString("{} {}", formatCount(count, noun), fault);
    };
    for (const Finding& finding : result.findings) {
        switch (finding.kind) {
            case FindingKind::Unwritten: add(finding.count, "element", "never written"); break;
            case FindingKind::WrongResult: add(finding.count, "element", "with a wrong value"); break;
            default: break;
        }
    }
    return faults.empty() ? "see the findings" : faults.join(", ");
}

uint64_t countOutputElements(const LaunchResult& result) {
    if (!result.trace || result.trace->buffers.empty()) return 0;
    return result.trace->buffers[result.trace->output].shape.volume();
}

QString describeCheckCoverage(const LaunchResult& result) {
    if (!result.trace && !result.request.file) return {};
    QString text = toQString(joinValues(listVerdictQualifiers(result), " "));
    if (result.program && result.finished && !result.isWhatIf)
        text.prepend(toQString(describeProgramExit(*result.program) + " "));
    if (!result.request.file || !result.trace || result.program) return text;
    if (result.checked.message.empty() && result.checked.all) text += " Every block was checked.";
    if (!result.request.expected) text += " No expected output is given for the values.";
    return text.trimmed();
}

}  // namespace

StatusBanner::StatusBanner()
    : message_(makeLabel("Starting…", LabelStyle::Strong)),
      checked_(makeLabel({}, LabelStyle::Muted)),
      phase_(makeLabel({}, LabelStyle::Muted)),
      progress_(new QProgressBar),
      cancel_(makeToolButton("Cancel", "Stop this run")),
      rerun_(makeToolButton("Rerun", "Run this launch again (F5)")),
      kernelMode_(makeToolButton("Use kernel mode", "Run one kernel on generated data, and no host code")),
      noSandbox_(makeToolButton("Run without a sandbox…", "Run host code with your own permissions")) {
    kernelMode_->setObjectName("kernelMode");
    noSandbox_->setObjectName("noSandbox");
    message_->setObjectName("status");
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setMinimumWidth(1);
    phase_->setObjectName("phase");
    phase_->setWordWrap(false);
    progress_->setRange(0, kProgressSteps);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(80);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(11, 4, 8, 4);
    checked_->setObjectName("checked");
    checked_->setMinimumWidth(1);
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(message_);
    words->addWidget(checked_);
    row->addLayout(words, 1);
    checked_->hide();
    for (QWidget* part :
         std::initializer_list<QWidget*>{kernelMode_, noSandbox_, phase_, progress_, cancel_, rerun_})
        row->addWidget(part);
    connect(cancel_, &QToolButton::clicked, this, &StatusBanner::cancelChosen);
    connect(rerun_, &QToolButton::clicked, this, &StatusBanner::rerunChosen);
    connect(kernelMode_, &QToolButton::clicked, this, &StatusBanner::kernelModeChosen);
    connect(noSandbox_, &QToolButton::clicked, this, &StatusBanner::noSandboxChosen);
    kernelMode_->hide();
    noSandbox_->hide();
    setBusy(false);
}

void StatusBanner::showVerdict(const LaunchResult& result) {
    showOutcome(result);
    message_->setMinimumHeight(0);
    const QString recorded =
        result.recordedOn.empty()
            ? ""
            : formatQString("Recorded on {}. Changing a setting starts a new run. ", result.recordedOn);
    setTextOrHide(*checked_, (recorded + describeCheckCoverage(result)).trimmed());
}

void StatusBanner::showProgramOutcome(const LaunchResult& result) {
    const auto errors = std::ranges::count(result.findings, Severity::Error, &Finding::severity);
    const auto warnings = std::ranges::count(result.findings, Severity::Warning, &Finding::severity);
    const char* subject = result.isWhatIf ? "The what-if" : "The program";
    const char* suffix = result.program->finished ? "" : " so far";
    if (errors != 0)
        return showMessage(formatQString("✗  {} has {}{}", subject, formatCount(errors, "error"), suffix),
                           LabelStyle::Error);
    if (warnings != 0)
        return showMessage(formatQString("{} has {}{}", subject, formatCount(warnings, "warning"), suffix),
                           LabelStyle::Warning);
    showMessage(formatQString("No fault was found{}", result.isWhatIf ? " in the what-if" : suffix),
                LabelStyle::Strong);
}

void StatusBanner::offerAlternatives(bool canDisableSandbox) {
    kernelMode_->show();
    noSandbox_->setVisible(canDisableSandbox);
}

void StatusBanner::showOutcome(const LaunchResult& result) {
    if (result.program) return showProgramOutcome(result);
    const auto errors = std::ranges::count(result.findings, Severity::Error, &Finding::severity);
    if (result.verdict == Verdict::LaunchRejected)
        return showMessage("✗  Refused: CUDA rejects this launch", LabelStyle::Error);
    if (result.verdict == Verdict::Wrong && errors != 0 && !hasValueError(result)) {
        return showMessage(formatQString("✗  Wrong: the values are right, but the launch has {}",
                                         formatCount(errors, "error")),
                           LabelStyle::Error);
    }
    if (result.verdict == Verdict::Wrong)
        return showMessage("✗  Wrong: " + formatFaultSummary(result), LabelStyle::Error);
    if (errors != 0)
        return showMessage(formatQString("✗  The launch has {}", formatCount(errors, "error")),
                           LabelStyle::Error);
    const bool correct = result.verdict == Verdict::Correct;
    const auto warnings = std::ranges::count(result.findings, Severity::Warning, &Finding::severity);
    const std::optional<KernelFile>& file = result.request.file;
    if (file && warnings != 0)
        return showMessage(formatQString("{}he launch has {}", correct ? "The values are right, but t" : "T",
                                         formatCount(warnings, "warning")),
                           LabelStyle::Warning);
    if (file && !correct) return showMessage("No fault was found", LabelStyle::Strong);
    if (!correct) return showMessage("The output was not checked", LabelStyle::Strong);
    if (!result.trace) return showMessage("✓  Correct", LabelStyle::Good);
    showMessage(formatQString("✓  Correct: {} checked against {}",
                              formatCount(countOutputElements(result), "element"),
                              result.request.expected ? result.request.expected->name : "the CPU"),
                LabelStyle::Good);
}

void StatusBanner::showMessage(const QString& text, LabelStyle labelStyle) {
    message_->setText(text);
    kernelMode_->hide();
    noSandbox_->hide();
    // The views below must not jump while code that is being typed fails to compile.
    if (checked_->isVisible()) message_->setMinimumHeight(message_->height() + checked_->height());
    checked_->hide();
    setLabelStyle(*message_, labelStyle_ = labelStyle);
    if (visibilityPolicy_ == VisibilityPolicy::UnlessCorrect) updateVisibility();
}

void StatusBanner::setVisibilityPolicy(VisibilityPolicy policy) {
    visibilityPolicy_ = policy;
    updateVisibility();
}

void StatusBanner::updateVisibility() {
    setVisible(visibilityPolicy_ == VisibilityPolicy::Always ||
               (visibilityPolicy_ == VisibilityPolicy::UnlessCorrect && labelStyle_ != LabelStyle::Good));
}

void StatusBanner::showProgress(const QString& phase, double fraction) {
    phase_->setText(phase);
    progress_->setValue(int(fraction * kProgressSteps));
}

void StatusBanner::setBusy(bool busy) {
    rerun_->setVisible(!busy);
    for (QWidget* part : std::initializer_list<QWidget*>{phase_, progress_, cancel_}) part->setVisible(busy);
}

}  // namespace launchscope::ui
