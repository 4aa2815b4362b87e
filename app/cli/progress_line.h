#pragma once

#include <iosfwd>
#include <mutex>
#include <string_view>

#include "execution/sampler.h"
#include "support/task_control.h"

namespace launchscope {

/// Shows the phase and percentage of a run that takes over a second, on one line that the destructor erases.
class ProgressLine {
public:
    /// Writes nothing unless `isTerminal`.
    ProgressLine(std::ostream& stream, bool isTerminal) : stream_(stream), isTerminal_(isTerminal) {}
    ~ProgressLine();

    /// The result must not outlive this object.
    TaskControl makeControl();

private:
    void showProgress(std::string_view phase, double fraction);

    std::ostream& stream_;
    bool isTerminal_;
    std::mutex mutex_;
    Stopwatch elapsed_;
    double nextUpdateMs_ = 1000;
    bool isShown_ = false;
};

}  // namespace launchscope
