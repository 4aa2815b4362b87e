#pragma once

#include <chrono>
#include <string>

#include "engine/runner.h"

namespace launchscope {

struct RemoteOptions {
    std::string command;  ///< Such as "ssh gpu-box", or empty to run locally.
    /// A busy engine reports progress ten times per second.
    std::chrono::milliseconds idleTimeout = std::chrono::seconds(20);
};

/// Returns a local or remote runner. A remote engine starts on the first call and is reused. If the
/// connection is lost, that call throws InputError and the next one reconnects.
Runner makeRunner(const RemoteOptions& options);

}  // namespace launchscope
