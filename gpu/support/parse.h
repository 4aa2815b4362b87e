#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Sizes as people type them. Each function throws an InputError that quotes the text.

namespace launchscope {

/// 1000, 1,000, 1e6, 2^22, 4M (4,000,000), 4Mi (4,194,304), 1.5k
uint64_t parseCount(std::string_view text);

/// Returns `text` in lower case, without surrounding whitespace. Throws InputError if it is too long for a
/// size.
std::string normalizeSizeText(std::string_view text);

/// Converts ASCII letters to lower case.
std::string toLowerCase(std::string text);

}  // namespace launchscope
