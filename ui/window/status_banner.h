#pragma once

#include "data/launch_result.h"
#include "graphics/widgets.h"

class QProgressBar;

namespace launchscope::ui {

/// The verdict or an error, and the progress of a run that takes a while.
class StatusBanner : public Card {
    Q_OBJECT

public:
    StatusBanner();

    void showVerdict(const LaunchResult& result);
    void showMessage(const QString& text, LabelStyle labelStyle);
    void showProgress(const QString& phase, double fraction);
    /// When the banner is visible.
    enum class VisibilityPolicy { Always, UnlessCorrect, Never };
    void setVisibilityPolicy(VisibilityPolicy policy);
    void setBusy(bool busy);
    /// Offers kernel mode, and optionally a run without a sandbox, until the next message.
    void offerAlternatives(bool canDisableSandbox);

signals:
    void cancelChosen();
    void rerunChosen();
    void kernelModeChosen();
    void noSandboxChosen();

private:
    void showOutcome(const LaunchResult& result);
    void showProgramOutcome(const LaunchResult& result);

    void updateVisibility();

    VisibilityPolicy visibilityPolicy_ = VisibilityPolicy::Always;
    LabelStyle labelStyle_ = LabelStyle::Strong;
    QLabel* message_;
    QLabel* checked_;
    QLabel* phase_;
    QProgressBar* progress_;
    QToolButton* cancel_;
    QToolButton* rerun_;
    QToolButton* kernelMode_;
    QToolButton* noSandbox_;
};

}  // namespace launchscope::ui
