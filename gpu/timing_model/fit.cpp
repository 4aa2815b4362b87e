#include "timing_model/fit.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "support/parallel.h"
#include "timing_model/schedule.h"

namespace launchscope::model {
namespace {

double computeSquaredLogRatio(double numerator, double denominator) {
    return std::pow(std::log(numerator / denominator), 2);
}

/// The end-to-end time has the largest weight. The partial times keep each cost near its physical meaning,
/// and the roughness term keeps the curves from fitting noise.
double computeLoss(const Profile& profile, std::span<const Measurement> measurements) {
    std::vector<double> errors(measurements.size());
    parallelForChunks(errors.size(), 1, {}, [&](IndexRange chunk) {
        const Measurement& measured = measurements[chunk.begin];
        const Timings predicted = predictTimes(profile, measured.input);
        for (const auto& [field, weight] : {std::pair{&Timings::gpuTotal, 1.0},
                                            {&Timings::gpuKernel, 0.3},
                                            {&Timings::gpuUpload, 0.1},
                                            {&Timings::gpuDownload, 0.1}}) {
            if (predicted.*field)
                errors[chunk.begin] +=
                    weight * computeSquaredLogRatio((predicted.*field)->ms, (measured.timings.*field)->ms);
        }
    });
    double roughness = 0;
    for (const SizeCurve* curve : {&profile.costs.uploadStaging, &profile.costs.downloadStaging,
                                   &profile.costs.coldStaging, &profile.costs.uploadSetUpBySize}) {
        for (size_t i = 1; i < curve->knots.size(); ++i)
            roughness += computeSquaredLogRatio(curve->knots[i], curve->knots[i - 1]);
    }
    return std::accumulate(errors.begin(), errors.end(), 0.05 * roughness);
}

}  // namespace

Profile fitProfile(Profile profile, std::span<const Measurement> measurements, const std::stop_token& stop) {
    // Coordinate descent: each cost's step grows while it lowers the loss, and otherwise reverses and
    // shrinks.
    const auto costs = listNamedCosts(profile.costs);
    std::vector<double> steps(costs.size(), 0.2);
    double bestLoss = computeLoss(profile, measurements);
    for (int iteration = 0; iteration < 80; ++iteration) {
        throwIfStopped(stop);
        for (size_t i = 0; i < costs.size(); ++i) {
            double& cost = *costs[i].second;
            const double before = std::exchange(cost, cost * std::exp(steps[i]));
            const double loss = computeLoss(profile, measurements);
            const bool isImprovement = loss < bestLoss - 1e-5;
            if (isImprovement) bestLoss = loss;
            if (!isImprovement) cost = before;
            steps[i] = std::copysign(std::clamp(std::abs(steps[i]) * (isImprovement ? 1.5 : 0.7), 0.003, 0.4),
                                     isImprovement ? steps[i] : -steps[i]);
        }
    }
    return profile;
}

}  // namespace launchscope::model
