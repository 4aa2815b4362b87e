#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace launchscope {

/// Returns the text that device printf writes. `arguments` holds each value aligned to its size, as the
/// compiler packs them, and `readString` returns the string at an address. A conversion that is unknown or
/// has no argument is copied unchanged.
std::string formatPrintf(std::string_view format, std::span<const std::byte> arguments,
                         const std::function<std::string(uint64_t address)>& readString);

/// Returns the number of arguments that `format` consumes, which is the result of device printf.
int countPrintfArguments(std::string_view format);

}  // namespace launchscope
