#include "data/data_conversion.h"

#include <algorithm>
#include <array>

#include "data/launch_format.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

constexpr std::array kElementTypeNames{"signed char", "unsigned char", "short",     "unsigned short",
                                       "int",         "unsigned",      "long long", "unsigned long long",
                                       "float",       "double"};

template <class T>
void convertNumbers(const DataFile& numbers, ElementType type, std::span<T> values) {
    // Values are parsed as doubles, which cannot represent every integer from 2^53 on.
    constexpr double kInexact = 0x1p53;
    const double divisor = std::is_floating_point_v<T> && numbers.channels != 0 ? kWhite : 1;
    const size_t count = std::min(values.size(), numbers.values.size());
    for (size_t i = 0; i < count; ++i) {
        const bool isSignedCharacter = numbers.isText && std::is_signed_v<T>;
        const double value =
            numbers.values[i] - (isSignedCharacter && numbers.values[i] > INT8_MAX ? 256 : 0);
        if (!isRepresentable<T>(value)) {
            throw InputError(formatText("{}: a buffer of {} cannot hold {}.", formatFileLocation(numbers, i),
                                        kElementTypeNames.at(size_t(type)), toString(value)));
        }
        if (std::is_integral_v<T> && std::abs(value) >= kInexact)
            throw InputError(formatFileLocation(numbers, i) +
                             ": an integer in a data file must be below 2^53.");
        values[i] = static_cast<T>(value / divisor);
    }
    std::ranges::fill(values.subspan(count), T{});
}

}  // namespace

std::string formatFileLocation(const DataFile& numbers, uint64_t index) {
    const auto after = std::ranges::upper_bound(numbers.lines, index, {}, &LineRun::firstValue);
    if (after == numbers.lines.begin())
        return formatText("{}, value {}", numbers.name, formatGroupedInteger(index + 1));
    const LineRun& run = *std::prev(after);
    return formatText("{}, line {}", numbers.name,
                      run.firstLine + (index - run.firstValue) / std::max<uint64_t>(run.valuesInLine, 1));
}

Dim3 getImageSize(const DataFile& numbers) {
    return {numbers.shape.x / std::max(numbers.channels, 1U), numbers.shape.y};
}

std::string describeSize(const DataFile& numbers) {
    if (numbers.channels != 0) {
        return formatText("{} is a {} picture of {}", numbers.name,
                          numbers.channels == 1   ? "gray"
                          : numbers.channels == 3 ? "colour"
                                                  : formatText("{}-channel", numbers.channels),
                          formatSize(getImageSize(numbers)));
    }
    const Dim3& shape = numbers.shape;
    return formatText(
        "{}: the file ends after {}", formatFileLocation(numbers, numbers.values.size() - 1),
        shape.y == 1 ? formatCount(shape.x, "value")
                     : formatText("{} of {}", formatCount(shape.y, "row"), formatCount(shape.x, "value")));
}

TypedArray convertToTypedArray(const DataFile& numbers, ElementType type, uint64_t count) {
    if (numbers.isText && getElementSize(type) != 1) {
        throw InputError(
            formatText("{} is text and not a list of numbers, so it fits a buffer of char but not one of {}.",
                       numbers.name, kElementTypeNames.at(size_t(type))));
    }
    if (numbers.mayBeText && getElementSize(type) == 1) {
        throw InputError(formatText(
            "{} may be text, or numbers below a title. Name it .text to read its bytes, or remove the title.",
            numbers.name));
    }
    auto array = std::make_shared<HostArray>(count * getElementSize(type));
    visitType(type, [&]<class T>(T) { convertNumbers(numbers, type, array->as<T>()); });
    return {type, std::move(array)};
}

void requireShape(const DataFile& numbers, const std::string& buffer, const Dim3& shape) {
    const bool matrices = numbers.shape.rank() == 2 && shape.rank() == 2;
    if (numbers.values.size() == shape.volume() && (!matrices || numbers.shape == shape)) return;
    throw InputError(formatText(
        "{}, but {} has {}.", describeSize(numbers), buffer,
        shape.y == 1 ? formatCount(shape.x, "element")
                     : formatText("{} of {}", formatCount(shape.y, "row"), formatGroupedInteger(shape.x))));
}

}  // namespace launchscope
