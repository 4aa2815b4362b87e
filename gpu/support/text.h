#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <string>
#include <string_view>
#include <type_traits>

namespace launchscope {

std::string formatArguments(std::string_view format, std::format_args arguments);

/// std::format, with its formatting code compiled once. Inlined, that adds seconds to each translation unit.
template <class... Arguments>
std::string formatText(std::format_string<Arguments...> format, Arguments&&... arguments) {
    return formatArguments(format.get(), std::make_format_args(arguments...));
}

/// As std::print, which libstdc++ 13 lacks.
template <class Stream, class... Arguments>
void printText(Stream& stream, std::format_string<Arguments...> format, Arguments&&... arguments) {
    stream << formatText(format, std::forward<Arguments>(arguments)...);
}

/// Appends the shortest text that reads back as `value`. Magnitudes from 0.0001 to below 1e16 have no
/// exponent, whereas std::format's "{}" writes 100000.0 as "1e+05".
template <class Number>
    requires std::is_arithmetic_v<Number>
void appendValue(std::string& text, Number value) {
    std::array<char, 32> digits;
    char* end = digits.data() + digits.size();
    if constexpr (std::is_floating_point_v<Number>) {
        const bool isFixed =
            value == 0 || (std::abs(value) >= Number(1e-4) && std::abs(value) < Number(1e16));
        const auto format = isFixed ? std::chars_format::fixed : std::chars_format::scientific;
        end = std::to_chars(digits.data(), end, value, format).ptr;
    } else {
        end = std::to_chars(digits.data(), end, value).ptr;
    }
    text.append(digits.data(), end - digits.data());
}

inline void appendValue(std::string& text, std::string_view value) {
    text += value;
}

/// Returns `value` as appendValue() writes it.
template <class Value>
std::string toString(const Value& value) {
    std::string text;
    appendValue(text, value);
    return text;
}

/// Returns the numbers or strings in `values`, with `separator` between them.
template <class Range>
std::string joinValues(Range&& values, std::string_view separator) {
    std::string text;
    for (std::string_view prefix; const auto& value : values) {
        text += prefix;
        appendValue(text, value);
        prefix = separator;
    }
    return text;
}

}  // namespace launchscope
