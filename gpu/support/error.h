#pragma once

#include <stdexcept>
#include <stop_token>

namespace launchscope {

/// Thrown for bad usage, bad input or an exceeded limit. Its text is a whole sentence for the user that names
/// the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown to unwind a task whose stop was requested.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "The run was cancelled."; }
};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) throw Cancelled();
}

}  // namespace launchscope
