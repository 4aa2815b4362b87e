// The seed determines the random actions, but not their timing relative to the worker.

#include <QThread>
#include <csignal>

#include <unistd.h>

#include "app/monkey/action_context.h"
#include "app/monkey/stale_result_checker.h"
#include "desktop/application.h"
#include "ui/qt_test.h"

namespace launchscope::monkey {
namespace {

constexpr unsigned kHangTimeoutSeconds = 120;
constexpr uint64_t kMaxElementCount = 1 << 16;

/// Drives one window from its start until it is closed.
class WindowSession : public QObject {
public:
    WindowSession(RandomGenerator& random, const Sandbox& sandbox, int& remainingActionCount)
        : context_{window_, random, sandbox}, remainingActionCount_(remainingActionCount) {}

    /// Returns how many results the window showed.
    int run() {
        scheduleStep(0);
        loop_.exec();
        application_.storeSettings();
        return staleResultChecker_.getResultCount();
    }

private:
    void scheduleStep(int ms) { QTimer::singleShot(ms, this, &WindowSession::runStep); }

    /// Schedules the next step before acting, because an action may block until its dialog is answered.
    void runStep() {
        QWidget* popup = QApplication::activePopupWidget();
        QWidget* target = popup ? popup : QApplication::activeModalWidget();
        // Qt defers user input while the window runs a nested event loop without a dialog.
        const bool waiting = target ? busy_.contains(target) : !busy_.empty() || thread()->loopLevel() > 1;
        if (waiting) return scheduleStep(5);
        if (!target && !window_.isVisible()) return loop_.quit();
        scheduleStep(context_.random.chooseFrom<int>(
            {0, 0, 0, 1, 3, 10, 20, context_.random.isChanceOneIn(10) ? 300 : 30}));
        alarm(kHangTimeoutSeconds);
        busy_ << target;
        if (target) {
            answerDialog(*target, context_);
        } else {
            performAction();
        }
        busy_.removeLast();
        staleResultChecker_.checkResult();
    }

    void performAction() {
        window_.activateWindow();
        if (remainingActionCount_ == 0 || testing::Test::HasFailure()) {
            window_.close();
            return;
        }
        --remainingActionCount_;
        if (window_.getRequest().n.value_or(Dim3()).volume() > kMaxElementCount) typeSmallSize(context_);
        performRandomAction(context_);
    }

    Application application_;
    ui::MainWindow& window_ = application_.getWindow();
    StaleResultChecker staleResultChecker_{window_};
    ActionContext context_;
    int& remainingActionCount_;
    QEventLoop loop_;
    QList<const QWidget*> busy_;  ///< Widgets with an unfinished action. Null means the window.
};

class Monkey : public QtTest {
protected:
    Monkey() {
        std::signal(SIGALRM, [](int) { std::abort(); });
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
            // The offscreen platform has no window manager, and a drag may leave the window.
            if (!message.startsWith("This plugin does not") && !message.startsWith("Mouse event at"))
                std::cerr << message.toStdString() << '\n';
        });
    }
    ~Monkey() override {
        alarm(0);
        qInstallMessageHandler(nullptr);
    }
};

TEST_F(Monkey, RandomActionsCauseNoCrashHangOrStaleResult) {
    constexpr int kActionsPerIteration = 250;
    for (int iteration = 0; iteration < getIterationCount(1) && !HasFailure(); ++iteration) {
        const int seed = GTEST_FLAG_GET(random_seed) + iteration;
        RandomGenerator random(seed);
        const Sandbox sandbox;
        int windowCount = 0;
        int results = 0;
        for (int remainingCount = kActionsPerIteration; remainingCount != 0 && !HasFailure(); ++windowCount)
            results += WindowSession(random, sandbox, remainingCount).run();
        // Logged so that a crash can be traced to its seed.
        std::cerr << "Seed " << seed << ": " << results << " results in " << windowCount << " windows\n";
        EXPECT_GT(results, 0);
    }
}

}  // namespace
}  // namespace launchscope::monkey
