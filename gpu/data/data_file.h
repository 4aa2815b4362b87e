#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data/dim3.h"

namespace launchscope {

/// Consecutive lines of a file that each hold equally many values.
struct LineRun {
    uint64_t firstValue = 0;
    uint64_t firstLine = 1;
    uint64_t valuesInLine = 1;
};

/// The numbers of a data file, or the samples of a picture, in row-major order.
struct DataFile {
    std::string name;  ///< The file name, for messages.
    Dim3 shape;        ///< A row of a picture has `channels` values for each pixel.
    std::vector<double> values;
    uint32_t channels =
        0;  ///< For an image: 1 for gray, 3 for RGB, or any number for libwb's S6. Otherwise 0.
    int finestDigit =
        0;  ///< The lowest decimal position that any value prints, as a power of ten: -2 for 1.25.
    int maxDigitCount = 1;       ///< The most significant digits that any value prints.
    std::vector<LineRun> lines;  ///< In ascending order. It is used only for messages, and may be empty.
    bool isText = false;         ///< The values are the file's bytes, which fit only a buffer of characters.
    bool mayBeText = false;      ///< A .txt file of numbers below words, which libwb would read as bytes.
};

/// Shared between requests, which compare it by identity.
using DataFilePtr = std::shared_ptr<const DataFile>;

}  // namespace launchscope
