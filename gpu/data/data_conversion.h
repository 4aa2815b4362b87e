#pragma once

#include <cmath>
#include <limits>
#include <string>

#include "data/data_file.h"
#include "data/typed_array.h"

// From a data file to a buffer.

namespace launchscope {

/// The value of white in an integer buffer. In a floating-point buffer it is 1.
constexpr double kWhite = 255;

template <class T>
bool isRepresentable(double value) {
    if constexpr (std::is_same_v<T, float>) {
        return !std::isfinite(value) || std::abs(value) < 0x1.ffffffp127;  // It rounds to a finite float.
    } else if constexpr (std::is_same_v<T, double>) {
        return true;
    } else {
        return value == std::trunc(value) && value >= static_cast<double>(std::numeric_limits<T>::min()) &&
               value <= static_cast<double>(std::numeric_limits<T>::max()) &&
               value < std::exp2(std::numeric_limits<T>::digits);
    }
}

/// "input.raw, line 12"
std::string formatFileLocation(const DataFile& numbers, uint64_t index);

/// Returns the width and height of an image, or else the shape of the data.
Dim3 getImageSize(const DataFile& numbers);

/// "input.raw, line 101: the file ends after 100 values", to begin a sentence about a size that does not fit.
std::string describeSize(const DataFile& numbers);

/// Returns `count` elements, padded with zeros. Throws InputError for a value that `type` cannot represent.
TypedArray convertToTypedArray(const DataFile& numbers, ElementType type, uint64_t count);

/// Throws InputError unless the file has as many values as the buffer and, if both are matrices, the same
/// shape.
void requireShape(const DataFile& numbers, const std::string& buffer, const Dim3& shape);

}  // namespace launchscope
