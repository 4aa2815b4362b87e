#include "support/format.h"

#include <array>
#include <cmath>

namespace launchscope {
namespace {

std::string formatThreeDigits(double value) {
    return formatText("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

}  // namespace

std::string formatCount(uint64_t count, std::string_view noun) {
    const char* plural = count == 1 ? "" : noun.ends_with('s') ? "es" : "s";
    return formatText("{} {}{}", formatGroupedInteger(count), noun, plural);
}

std::string formatBytes(uint64_t bytes) {
    constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
    auto value = static_cast<double>(bytes);
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
    return formatText("{} {}", value == std::floor(value) ? toString(value) : formatThreeDigits(value),
                      kUnits[unit]);
}

std::string formatDuration(double ms) {
    if (ms < 5e-9) return "0 µs";  // Less would read 0.00 ns.
    if (ms >= 999.5) return formatThreeDigits(ms / 1e3) + " s";
    if (ms >= 0.9995) return formatThreeDigits(ms) + " ms";
    if (ms >= 0.0009995) return formatThreeDigits(ms * 1e3) + " µs";
    return formatThreeDigits(ms * 1e6) + " ns";
}

}  // namespace launchscope
