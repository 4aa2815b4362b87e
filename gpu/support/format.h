#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/text.h"

namespace launchscope {

/// "4,194,304"
template <std::integral Integer>
std::string formatGroupedInteger(Integer value) {
    std::string text = toString(value);
    const size_t firstDigit = text.starts_with('-') ? 1 : 0;
    for (size_t end = text.size(); end > firstDigit + 3;) text.insert(end -= 3, 1, ',');
    return text;
}

/// "1 block", "1,024 blocks"
std::string formatCount(uint64_t count, std::string_view noun);

/// "16 MiB"
std::string formatBytes(uint64_t bytes);

/// Three significant digits in the unit that suits: "25.9 µs"
std::string formatDuration(double ms);

}  // namespace launchscope
