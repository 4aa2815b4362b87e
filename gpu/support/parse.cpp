#include "support/parse.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <regex>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

/// Keeps the regular expressions' recursion shallow. Three of the largest counts need 80 characters.
constexpr size_t kMaxSizeTextLength = 100;

double getSuffixMultiplier(const std::string& suffix) {
    if (suffix.empty()) return 1;
    const double power = 1.0 + static_cast<double>(std::string_view("kmg").find(suffix[0]));
    return std::pow(suffix.size() == 2 ? 1024.0 : 1000.0, power);
}

double evaluateCount(std::string_view text) {
    static const std::regex kGrouped(R"([1-9]\d{0,2}([,_' ]\d{3})+)");
    static const std::regex kPower(R"((\d+)\s*(?:\^|\*\*)\s*(\d+))");
    static const std::regex kScaled(R"((\d+(?:\.\d+)?(?:e\+?\d+)?)\s*([kmg]i?)?)");
    static const std::regex kDotted(R"(\d+\.\d{3})");
    std::string lower = normalizeSizeText(text);
    if (std::regex_match(lower, kDotted)) {
        throw InputError(formatText("\"{}\" is ambiguous. Write a whole number without a dot.", text));
    }
    if (std::regex_match(lower, kGrouped))
        std::erase_if(lower, [](unsigned char c) { return std::isdigit(c) == 0; });

    const auto number = [](const std::string& digits) {
        double value = HUGE_VAL;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return value;
    };
    std::smatch parts;
    if (std::regex_match(lower, parts, kPower)) return std::pow(number(parts[1]), number(parts[2]));
    if (std::regex_match(lower, parts, kScaled)) return number(parts[1]) * getSuffixMultiplier(parts[2]);
    throw InputError(
        formatText("\"{}\" is not a count. Write it like 1000, 1,000, 1e6, 2^22, 4M or 4Mi.", text));
}

}  // namespace

std::string normalizeSizeText(std::string_view text) {
    if (text.size() > kMaxSizeTextLength) {
        throw InputError(formatText("A size of {} characters is too long: the limit is {}.", text.size(),
                                    kMaxSizeTextLength));
    }
    static const std::regex kOuterSpace(R"(^\s+|\s+$)");
    std::string lower = std::regex_replace(std::string(text), kOuterSpace, "");
    lower = toLowerCase(std::move(lower));
    return lower;
}

uint64_t parseCount(std::string_view text) {
    const double value = evaluateCount(text);
    if (value > 0x1p53) throw InputError(formatText("\"{}\" is too large: counts end at 2^53.", text));
    // 1.1M is a whole number, though its product in binary is not quite one.
    const double whole = std::round(value);
    if (std::abs(value - whole) > value * 1e-15)
        throw InputError(formatText("\"{}\" is not a whole number.", text));
    return static_cast<uint64_t>(whole);
}

std::string toLowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

}  // namespace launchscope
