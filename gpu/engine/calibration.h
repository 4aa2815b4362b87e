#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace launchscope {

/// Returns `count` pseudo-random requests that span the range of the timing model, and measure only GPU
/// times.
std::vector<Request> generateCalibrationRequests(uint32_t seed, size_t count);

/// The seed of the requests that a profile is fitted to.
constexpr uint32_t kCalibrationSeed = 1;

/// Times a few hundred launches on a GPU, and returns the text of the fitted profile. Throws InputError if
/// `device` is unavailable.
std::string measureProfile(Engine& engine, std::optional<int> device, const TaskControl& control = {});

}  // namespace launchscope
