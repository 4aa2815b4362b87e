#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace launchscope {

/// The cancellation token and progress callback of a long task. A stopped task throws Cancelled.
struct TaskControl {
    std::stop_token stop;

    /// A phase such as "Tracing", and how much of it is done from 0 to 1. It may be called from any thread,
    /// from several at once, and often.
    std::function<void(std::string_view phase, double fraction)> progress = [](std::string_view, double) {};
};

}  // namespace launchscope
