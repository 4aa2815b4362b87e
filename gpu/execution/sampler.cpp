#include "execution/sampler.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace launchscope {

bool StoppingRule::isSatisfied(const std::vector<double>& samples, double elapsedMs) const {
    if (samples.size() >= maxSampleCount || elapsedMs >= timeoutMs) return true;
    if (samples.size() < minSampleCount) return false;
    if (elapsedMs >= budgetMs) return true;
    const Timing timing = summariseSamples(samples);
    return samples.size() >= 3 * minSampleCount && timing.highMs - timing.lowMs <= 0.02 * timing.ms;
}

Timing summariseSamples(std::vector<double> samples) {
    std::ranges::sort(samples);
    const auto computeQuantile = [&](double fraction) {
        const double position = fraction * static_cast<double>(samples.size() - 1);
        const auto lowerIndex = static_cast<size_t>(position);
        return std::lerp(samples[lowerIndex], samples[std::min(lowerIndex + 1, samples.size() - 1)],
                         position - std::floor(position));
    };
    return {.ms = computeQuantile(0.5),
            .lowMs = computeQuantile(0.25),
            .highMs = computeQuantile(0.75),
            .samples = static_cast<int>(samples.size())};
}

Timing measureRepeatedly(const std::function<double()>& takeSample, const std::stop_token& stop,
                         const StoppingRule& rule) {
    throwIfStopped(stop);
    const double warmUpMs = takeSample();
    if (warmUpMs >= rule.timeoutMs) return summariseSamples({warmUpMs});

    const Stopwatch elapsed;
    std::vector<double> samples;
    do {
        throwIfStopped(stop);
        samples.push_back(takeSample());
    } while (!rule.isSatisfied(samples, elapsed.ms()));
    Timing timing = summariseSamples(std::move(samples));
    timing.firstMs = warmUpMs;
    return timing;
}

}  // namespace launchscope
