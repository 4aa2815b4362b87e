#pragma once

#include <functional>
#include <string>

#include "engine/runner.h"

namespace launchscope::remote {

struct Streams {
    std::function<std::string()> read;            ///< Blocks until bytes arrive. Empty at end of input.
    std::function<void(std::string_view)> write;  ///< Writes all bytes and flushes.
};

/// Serves requests until the input ends, which cancels the running task. Throws CorruptDataError for invalid
/// input.
void serve(const Runner& runner, const Streams& streams);

/// Serves this machine's engine on standard input and output.
void serveStandardStreams();

}  // namespace launchscope::remote
