#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/source_error.h"

namespace launchscope {

/// A task's exception, as a value that can pass to another thread or process.
struct Failure {
    std::string text;
    bool isSourceError = false;  ///< If true, the members below are those of the SourceError.
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> kernels;
};

/// Runs `task`, and returns nullopt if it does not throw. Cancellation is a failure too, which the caller
/// that stopped the task ignores.
template <class Task>
std::optional<Failure> captureFailure(const Task& task) try {
    task();
    return std::nullopt;
} catch (const SourceError& error) {
    return Failure{error.what(), true, error.diagnostics, error.kernels};
} catch (const std::bad_alloc&) {
    return Failure{"There is not enough host memory for this."};
} catch (const std::exception& error) {
    return Failure{error.what()};
}

}  // namespace launchscope
