#include "scene/background_logs.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <condition_variable>
#include <mutex>

namespace launchscope::ui {
namespace {

/// Most logs are ready within this time, so their views do not flicker.
constexpr std::chrono::milliseconds kLogWaitTimeout(15);

class LogFetcher : public std::enable_shared_from_this<LogFetcher> {
public:
    LogFetcher(BlockLogs source, std::function<void()> onReady)
        : source_(std::move(source)), onReady_(std::move(onReady)) {}

    std::shared_ptr<const BlockLog> getLog(uint64_t block) {
        std::unique_lock lock(mutex_);
        requestedBlock_ = block;
        if (!hasRequestedLog() && !std::exchange(isWorking_, true)) {
            QThreadPool::globalInstance()->start([self = shared_from_this()] { self->runWorker(); });
            logReady_.wait_for(lock, kLogWaitTimeout, [this] { return hasRequestedLog(); });
        }
        needsCallback_ = needsCallback_ || !hasRequestedLog();
        return findRequestedLog();
    }

private:
    std::shared_ptr<const BlockLog> findRequestedLog() const {
        for (const auto& log : cachedLogs_) {
            if (log && log->block == requestedBlock_) return log;
        }
        return nullptr;
    }

    bool hasRequestedLog() const { return findRequestedLog() != nullptr; }

    std::shared_ptr<const BlockLog> makeLog(uint64_t block) const try {
        return source_(block);
    } catch (const std::bad_alloc&) {
        return std::make_shared<BlockLog>(BlockLog{.block = block, .complete = false});
    }

    void runWorker() {
        std::unique_lock lock(mutex_);
        while (!hasRequestedLog()) {
            const uint64_t block = requestedBlock_;
            lock.unlock();
            auto log = makeLog(block);
            lock.lock();
            cachedLogs_ = {std::move(log), cachedLogs_[0]};
        }
        isWorking_ = false;
        logReady_.notify_all();
        if (std::exchange(needsCallback_, false))
            QMetaObject::invokeMethod(QCoreApplication::instance(), onReady_, Qt::QueuedConnection);
    }

    BlockLogs source_;
    std::function<void()> onReady_;
    std::mutex mutex_;
    std::condition_variable logReady_;
    /// Two entries, because a view and a lesson's text may request different blocks.
    std::array<std::shared_ptr<const BlockLog>, 2> cachedLogs_;
    uint64_t requestedBlock_ = 0;
    bool isWorking_ = false;
    bool needsCallback_ = false;  ///< getLog has returned null.
};

}  // namespace

BlockLogs makeAsyncLogProvider(BlockLogs source, QObject& context, std::function<void()> onReady) {
    if (!source) return {};
    const auto callIfAlive = [alive = QPointer(&context), call = std::move(onReady)] {
        if (alive) call();
    };
    return std::bind_front(&LogFetcher::getLog, std::make_shared<LogFetcher>(std::move(source), callIfAlive));
}

}  // namespace launchscope::ui
