#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <vector>

#include "data/timing.h"
#include "support/stopwatch.h"

namespace launchscope {

/// Decides when a measurement has enough samples.
struct StoppingRule {
    double budgetMs = 40;       ///< Wall-clock time, including each sample's set-up.
    size_t minSampleCount = 5;  ///< Overrides `budgetMs`, but not `timeoutMs`.
    size_t maxSampleCount = 50;
    double timeoutMs = 1500;

    /// `samples` must not be empty.
    bool isSatisfied(const std::vector<double>& samples, double elapsedMs) const;
};

/// Returns the median and quartiles of `samples`, which must not be empty.
Timing summariseSamples(std::vector<double> samples);

/// Calls `takeSample`, which returns milliseconds, once to warm up and then until `rule` is satisfied. If the
/// warm-up exceeds `rule.timeoutMs`, it is the only sample.
Timing measureRepeatedly(const std::function<double()>& takeSample, const std::stop_token& stop,
                         const StoppingRule& rule = {});

}  // namespace launchscope
