#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "data/kernel_file.h"
#include "source/signature.h"

namespace launchscope::source {

/// Parses a C literal or a count, such as 2.5f or 1,000. Throws InputError unless it fits the argument's
/// type.
double parseScalar(const KernelArgument& kernelArgument, const std::string& text);

/// Like parseScalar, but returns the value's bytes, which are exact for 64-bit integers.
std::vector<std::byte> parseScalarBytes(const KernelArgument& kernelArgument, const std::string& text);

struct ContentsSpec {
    ElementType type = ElementType::Float;
    uint64_t count = 0;
    BufferFill fill;
    uint32_t seed = 0;
    uint64_t randomLimit = 100;  ///< Exclusive limit of random integers, which may serve as indices.

    bool operator==(const ContentsSpec&) const = default;
};

/// Throws InputError for a value that the type cannot hold.
TypedArray makeBufferContents(const ContentsSpec& spec, const std::stop_token& stop);

}  // namespace launchscope::source
