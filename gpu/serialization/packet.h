#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace launchscope::record {

/// The JSON summary, followed by the binary tables that it refers to by index.
using Packet = std::vector<std::string>;

constexpr uint64_t kMaxSummaryBytes = uint64_t{64} << 20;

/// The input is not valid serialised data. The message is a clause, such as "it is truncated".
class CorruptDataError : public InputError {
public:
    using InputError::InputError;
};

inline void require(bool condition, const char* message) {
    if (!condition) throw CorruptDataError(message);
}

/// Writes `packet` to `sink` as one Zstandard frame with a checksum.
void pack(const Packet& packet, const std::function<void(std::string_view)>& sink);

/// Allocates only for bytes that are actually decompressed. Throws CorruptDataError, or InputError if they do
/// not fit in memory.
Packet unpack(std::string_view frame);

}  // namespace launchscope::record
