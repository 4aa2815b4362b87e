#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/sweep.h"

namespace launchscope::record {

/// The version of recordings and of the remote protocol.
constexpr uint32_t kFormatVersion = 2;
/// A recording without a whole program has nothing of version 2, and is written as this version.
constexpr uint32_t kKernelFormatVersion = 1;

/// A message holds the results of at most this many launches of a program, besides the selected launch.
constexpr size_t kMaxStoredLaunchCount = 2000;

enum class MessageKind {
    Recording,
    // To an engine. Each cancels the previous task.
    Run,
    Sweep,
    Cancel,
    // From an engine. The last two end a task.
    Machine,
    Progress,
    Snapshot,
    Done,
    Failed,
};

/// The contents of a recording, or one message to or from an engine in another process.
struct Message {
    MessageKind kind = MessageKind::Recording;
    uint64_t taskId = 0;
    std::string program;  ///< The program version that wrote a recording.
    std::string date;     ///< The date on which a recording was written.
    std::optional<Request> request;
    std::optional<SweepPlan> plan;
    std::optional<Machine> machine;
    std::optional<LaunchResult> result;
    std::optional<Sweep> sweep;
    std::string text;  ///< The phase of a Progress message, or the error of a Failed one.
    double fraction = 0;
    std::vector<Diagnostic> diagnostics;  ///< From a SourceError, as is `kernels`.
    std::vector<std::string> kernels;
};

}  // namespace launchscope::record
