#include "graphics/background_task.h"

#include <QApplication>
#include <QProgressDialog>
#include <QThread>
#include <QTimer>
#include <future>

#include "graphics/widgets.h"
#include "support/error.h"

namespace launchscope::ui {

bool runInBackground(QWidget* parent, const QString& progressText,
                     const std::function<void(const std::stop_token&)>& work) try {
    constexpr int kProgressDelayMs = 250;
    std::stop_source stop;
    std::packaged_task<void()> task([&] { work(stop.get_token()); });
    std::future<void> outcome = task.get_future();
    const std::unique_ptr<QThread> thread(QThread::create(std::move(task)));
    QEventLoop loop;
    QObject::connect(thread.get(), &QThread::finished, &loop, &QEventLoop::quit);
    thread->start();
    QTimer::singleShot(kProgressDelayMs, &loop, &QEventLoop::quit);
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    if (!thread->isFinished()) {
        QProgressDialog dialog({}, "Cancel", 0, 0, parent);
        dialog.setLabel(makeLabel(progressText));
        dialog.setWindowModality(Qt::ApplicationModal);
        QObject::connect(&dialog, &QProgressDialog::canceled, &loop, [&stop] { stop.request_stop(); });
        dialog.show();
        // exec() returns immediately during application shutdown, while `work` may be blocked on this thread.
        while (!thread->isFinished()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    thread->wait();
    outcome.get();
    return true;
} catch (const Cancelled&) {
    return false;
}

void runOnUiThread(const std::function<void()>& work) {
    if (QThread::currentThread() == qApp->thread()) return work();
    QMetaObject::invokeMethod(qApp, work, Qt::BlockingQueuedConnection);
}

}  // namespace launchscope::ui
