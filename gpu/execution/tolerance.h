#pragma once

#include "data/launch_result.h"

namespace launchscope {

/// How far a float may lie from an expected value that was rounded, or summed in another order.
struct Tolerance {
    int finestDigit = -99;              ///< The exponent of the last printed digit of any expected value.
    int digits = 99;                    ///< The maximum number of significant digits printed.
    double absolute = 0;                ///< Absolute error allowed for sums with cancellation.
    double roundingUnits = 1;           ///< The allowed error, in units of the last printed digit.
    bool clampsToUnitInterval = false;  ///< The actual value is clamped to [0, 1] first.

    bool isWithinTolerance(double actual, double expected) const;
};

/// Returns the tolerance for `request.expected`, which must be set.
Tolerance computeTolerance(const Request& request);

/// Returns the largest absolute difference between `output` and its expected values: 0 if they are equal.
double findMaxDifference(const TracedBuffer& output);

}  // namespace launchscope
