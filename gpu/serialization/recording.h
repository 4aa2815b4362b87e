#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "data/sweep.h"

namespace launchscope {

/// A finished run, and the sweep that was shown beside it, if any.
struct Recording {
    LaunchResult result;
    std::shared_ptr<const Sweep> sweep;
};

/// Writes the bytes of a .lscope file to `sink`.
void writeRecording(const Recording& recording, const std::function<void(std::string_view)>& sink);

/// Measured times are returned as TimeSource::Recorded. Throws an InputError whose message begins with
/// `name`.
Recording readRecording(std::string_view bytes, std::string_view name);

}  // namespace launchscope
