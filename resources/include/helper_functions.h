// launchscope's implementation of the timers, command-line functions and comparisons of NVIDIA's CUDA
// samples.
#pragma once

// Programs rely on this header to include these.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <assert.h>
#include <math.h>

#include "helper_string.h"
#include "helper_timer.h"

// Returns whether no element differs by more than `epsilon`, or less than the fraction `threshold` of them
// do.
template <class Element, class Tolerance>
bool compareData(const Element* expected, const Element* actual, unsigned count, Tolerance epsilon,
                 float threshold) {
    unsigned mismatchCount = 0;
    for (unsigned index = 0; index < count; ++index) {
        const double difference = static_cast<double>(expected[index]) - static_cast<double>(actual[index]);
        if (!(fabs(difference) <= epsilon)) ++mismatchCount;
    }
    return mismatchCount == 0 || mismatchCount < count * threshold;
}

// Returns whether the L2 norm of the difference, relative to that of `expected`, is below `epsilon`.
inline bool sdkCompareL2fe(const float* expected, const float* actual, unsigned count, float epsilon) {
    double squaredError = 0;
    double squaredNorm = 0;
    for (unsigned index = 0; index < count; ++index) {
        const double value = expected[index];
        squaredError += (value - actual[index]) * (value - actual[index]);
        squaredNorm += value * value;
    }
    return sqrt(squaredError) < epsilon * sqrt(squaredNorm);
}
