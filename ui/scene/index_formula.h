#pragma once

#include <optional>
#include <string>

#include "data/launch_result.h"

namespace launchscope::ui {

/// An index expression in symbols and in numbers: "blockIdx.x × blockDim.x + threadIdx.x" and "3 × 256 + 17 =
/// 785".
struct IndexFormula {
    std::string symbols;
    std::string numbers;
};

/// Returns a common index formula that uses only built-in variables that the kernel reads, and that evaluates
/// to `index` for `owner`. Returns nullopt if none matches.
std::optional<IndexFormula> explainIndex(const LaunchResult& result, const Dim3& shape, OwnerKey owner,
                                         int64_t index);

/// Like explainIndex, for the element's owner. A user's kernel can compute indices in any way, so its formula
/// must also match a sample of elements from the whole buffer.
std::optional<IndexFormula> explainElement(const LaunchResult& result, const TracedBuffer& buffer,
                                           int64_t index);

}  // namespace launchscope::ui
