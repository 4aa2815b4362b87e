#pragma once

#include <span>
#include <stop_token>

#include "data/timing.h"
#include "timing_model/kernel_cost.h"

namespace launchscope::model {

struct Measurement {
    ModelInput input;
    Timings timings;
};

/// Returns `profile` with its costs fitted to `measurements`.
Profile fitProfile(Profile profile, std::span<const Measurement> measurements,
                   const std::stop_token& stop = {});

}  // namespace launchscope::model
