#include "execution/tolerance.h"

#include <algorithm>
#include <cmath>

#include "data/data_conversion.h"

namespace launchscope {
namespace {

int getLeadingExponent(double value) {
    return value == 0 || !std::isfinite(value) ? -99
                                               : static_cast<int>(std::floor(std::log10(std::abs(value))));
}

/// Whether an input file prints decimals, and so may be a rounded form of the values that were computed with.
bool hasRoundedInput(const Request& request) {
    const auto isRounded = [](const DataFilePtr& file) {
        return file && (file->finestDigit < 0 || file->channels != 0);
    };
    if (std::ranges::any_of(request.inputs, isRounded)) return true;
    return request.file && std::ranges::any_of(request.file->arguments, [&](const auto& argument) {
               return argument.second.fill && isRounded(argument.second.fill->numbers);
           });
}

}  // namespace

bool Tolerance::isWithinTolerance(double actual, double expected) const {
    if (!std::isfinite(expected)) return actual == expected || (std::isnan(actual) && std::isnan(expected));
    if (clampsToUnitInterval) actual = std::clamp(actual, 0.0, 1.0);
    const double error = std::abs(actual - expected) - absolute - 2e-5 * std::abs(expected);
    if (error <= 0) return true;
    // A file of whole numbers is exact rather than coarse. Below 1,000, all three allowances sum to under
    // 0.1.
    const double rounding = std::min(
        roundingUnits * std::pow(10.0, std::max(finestDigit, getLeadingExponent(expected) + 1 - digits)),
        std::max(0.051, 5e-5 * std::abs(expected)));
    return error <= rounding;
}

Tolerance computeTolerance(const Request& request) {
    const DataFile& expected = *request.expected;
    // libwb clamps an image of up to three channels before it compares.
    if (expected.channels != 0)
        return {.absolute = 1 / kWhite, .clampsToUnitInterval = expected.channels <= 3};
    double maxMagnitude = 0;
    for (const double value : expected.values) {
        if (std::isfinite(value)) maxMagnitude = std::max(maxMagnitude, std::abs(value));
    }
    // Printing adds up to half a unit of error. Rounded inputs add as much again, which is allowed only if a
    // unit is at most 2% of the data's range.
    const bool allowsWholeUnit =
        hasRoundedInput(request) && std::pow(10.0, expected.finestDigit) <= 0.02 * maxMagnitude;
    return {.finestDigit = expected.finestDigit,
            .digits = expected.maxDigitCount,
            // A sum with cancellation keeps the error of its terms, which is estimated from the largest
            // value.
            .absolute = std::min(1e-6 * maxMagnitude, 0.02),
            .roundingUnits = allowsWholeUnit ? 1 : 0.51};
}

double findMaxDifference(const TracedBuffer& output) {
    if (!output.expected || output.expected->array == output.values.array) return 0;
    double maxDifference = 0;
    for (uint64_t index = 0; index < output.values.size(); ++index) {
        // fmax ignores the NaN that two equal infinities or two NaNs give.
        maxDifference =
            std::fmax(maxDifference, std::abs(output.values.number(index) - output.expected->number(index)));
    }
    return maxDifference;
}

}  // namespace launchscope
