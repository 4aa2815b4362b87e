#include "execution/printf_format.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>

#include "support/arithmetic.h"

namespace launchscope {
namespace {

constexpr int kMaxFieldWidth = 1024;

/// Device printf ignores any further arguments.
constexpr int kMaxPrintfArguments = 32;

/// %[flags][width][.precision][size]type
struct Conversion {
    std::string_view flags;
    std::string_view width;
    std::optional<std::string_view> precision;
    std::string_view size;
    char type = 0;

    bool isOneOf(std::string_view types) const { return types.find(type) != std::string_view::npos; }
    bool takesValue() const { return isOneOf("diouxXcspeEfFgGaA"); }
};

/// `text` must begin after the percent sign, and is advanced past the conversion.
Conversion parseConversion(std::string_view& text) {
    const auto consume = [&](std::string_view characters, size_t maxLength = std::string_view::npos) {
        const std::string_view consumed =
            text.substr(0, std::min(maxLength, text.find_first_not_of(characters)));
        text.remove_prefix(consumed.size());
        return consumed;
    };
    const auto consumeNumber = [&] {
        return text.starts_with('*') ? consume("*", 1) : consume("0123456789");
    };
    Conversion conversion{consume("#0- +"), consumeNumber()};
    if (!consume(".", 1).empty()) conversion.precision = consumeNumber();
    conversion.size = consume("hlzjt", 2);
    if (!text.empty()) {
        conversion.type = text[0];
        text.remove_prefix(1);
    }
    return conversion;
}

class PrintfArguments {
public:
    explicit PrintfArguments(std::span<const std::byte> bytes) : bytes_(bytes) {}

    std::optional<uint64_t> readNext(size_t size) {
        offset_ = (divideRoundingUp(offset_, size) + 1) * size;
        if (offset_ > bytes_.size() || ++argumentCount_ > kMaxPrintfArguments) return std::nullopt;
        uint64_t bits = 0;
        std::memcpy(&bits, &bytes_[offset_ - size], size);
        return bits;
    }

    /// Returns a width or precision. `text` is digits, or "*" for the next argument.
    int readField(std::string_view text) {
        if (text == "*")
            return std::clamp(static_cast<int>(readNext(4).value_or(0)), -kMaxFieldWidth, kMaxFieldWidth);
        int value = 0;
        for (const char digit : text) value = std::min(value * 10 + (digit - '0'), kMaxFieldWidth);
        return value;
    }

private:
    std::span<const std::byte> bytes_;
    size_t offset_ = 0;
    int argumentCount_ = 0;
};

std::optional<std::string> formatValue(const Conversion& conversion, PrintfArguments& arguments,
                                       const std::function<std::string(uint64_t)>& readString) {
    if (conversion.type == '%') return "%";
    if (!conversion.takesValue()) return std::nullopt;
    const int width = arguments.readField(conversion.width);
    const int precision = conversion.precision ? arguments.readField(*conversion.precision) : -1;
    const bool isInteger = conversion.isOneOf("diouxXc");
    const bool isNarrow =
        isInteger && (conversion.size.empty() || conversion.size[0] == 'h' || conversion.type == 'c');
    const auto bits = arguments.readNext(isNarrow ? 4 : 8);
    if (!bits) return std::nullopt;

    // Most calls print only these, and snprintf takes several times as long.
    if (conversion.isOneOf("di") && conversion.size.empty() && conversion.flags.empty() && width == 0 &&
        precision < 0)
        return std::to_string(static_cast<int>(*bits));
    const auto formatWith = [&](std::string_view size, auto value) {
        const std::string pattern =
            "%" + std::string(conversion.flags) + "*.*" + std::string(size) + conversion.type;
        std::string text(std::max(0, std::snprintf(nullptr, 0, pattern.c_str(), width, precision, value)),
                         ' ');
        std::snprintf(text.data(), text.size() + 1, pattern.c_str(), width, precision, value);
        return text;
    };
    if (conversion.type == 's') return formatWith("", *bits == 0 ? "(null)" : readString(*bits).c_str());
    if (conversion.type == 'p') return formatWith("", reinterpret_cast<void*>(*bits));
    if (!isInteger) return formatWith("", std::bit_cast<double>(*bits));
    if (!isNarrow) return formatWith("ll", static_cast<long long>(*bits));
    const bool isShort = conversion.type != 'c' && (conversion.size == "h" || conversion.size == "hh");
    return formatWith(isShort ? conversion.size : "", static_cast<int>(*bits));
}

}  // namespace

std::string formatPrintf(std::string_view format, std::span<const std::byte> arguments,
                         const std::function<std::string(uint64_t address)>& readString) {
    PrintfArguments values(arguments);
    std::string text;
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
        text += format.substr(0, percent);
        const std::string_view specifier = format.substr(percent);
        format = specifier.substr(1);
        const auto value = formatValue(parseConversion(format), values, readString);
        text += value ? *value : specifier.substr(0, specifier.size() - format.size());
    }
    return text += format;
}

int countPrintfArguments(std::string_view format) {
    int count = 0;
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
        format.remove_prefix(percent + 1);
        const Conversion conversion = parseConversion(format);
        if (conversion.takesValue())
            count += 1 + int{conversion.width == "*"} + int{conversion.precision == "*"};
    }
    return std::min(count, kMaxPrintfArguments);
}

}  // namespace launchscope
