// launchscope's implementation of the timer of NVIDIA's CUDA samples. Times are in milliseconds.
#pragma once

#include <time.h>

class StopWatchInterface {
public:
    void start() {
        startMs_ = readClockMs();
        isRunning_ = true;
    }

    void stop() {
        totalMs_ += getRunningMs();
        isRunning_ = false;
        ++intervalCount_;
    }

    void reset() {
        totalMs_ = 0;
        intervalCount_ = 0;
        if (isRunning_) start();
    }

    float getTime() const { return static_cast<float>(totalMs_ + getRunningMs()); }
    float getAverageTime() const {
        return intervalCount_ > 0 ? static_cast<float>(totalMs_ / intervalCount_) : 0;
    }

private:
    static double readClockMs() {
        timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
    }

    double getRunningMs() const { return isRunning_ ? readClockMs() - startMs_ : 0; }

    double startMs_ = 0;
    double totalMs_ = 0;
    int intervalCount_ = 0;
    bool isRunning_ = false;
};

inline bool sdkCreateTimer(StopWatchInterface** timer) {
    *timer = new StopWatchInterface;
    return true;
}

inline bool sdkDeleteTimer(StopWatchInterface** timer) {
    delete *timer;
    *timer = nullptr;
    return true;
}

inline bool sdkStartTimer(StopWatchInterface** timer) {
    if (*timer != nullptr) (*timer)->start();
    return true;
}

inline bool sdkStopTimer(StopWatchInterface** timer) {
    if (*timer != nullptr) (*timer)->stop();
    return true;
}

inline bool sdkResetTimer(StopWatchInterface** timer) {
    if (*timer != nullptr) (*timer)->reset();
    return true;
}

inline float sdkGetTimerValue(StopWatchInterface** timer) {
    return *timer != nullptr ? (*timer)->getTime() : 0;
}

inline float sdkGetAverageTimerValue(StopWatchInterface** timer) {
    return *timer != nullptr ? (*timer)->getAverageTime() : 0;
}
