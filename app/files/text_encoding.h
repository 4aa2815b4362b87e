#pragma once

#include <string>

namespace launchscope {

/// Returns UTF-8 or UTF-16 `bytes` as UTF-8 with "\n" line endings and no byte-order mark. In a line that is
/// not valid UTF-8, each byte becomes the Latin-1 character of that value.
std::string decodeText(std::string bytes);

/// Returns the bytes to save for `text`, an edited form of decodeText(originalBytes). Each unchanged line
/// keeps its bytes and its line ending, and the file keeps its byte-order mark.
std::string encodeText(const std::string& text, const std::string& originalBytes);

}  // namespace launchscope
