#pragma once

#include <span>
#include <string>
#include <string_view>

namespace launchscope::builder {

/// Returns the SHA-256 digest of `bytes` in hexadecimal.
std::string computeSha256(std::string_view bytes);

/// Returns a digest that also depends on the boundaries between `parts`.
std::string hashParts(std::span<const std::string> parts);

}  // namespace launchscope::builder
