#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace launchscope {

/// Sleeps for `time`, or until a stop is requested. Returns false if it was.
inline bool sleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

}  // namespace launchscope
