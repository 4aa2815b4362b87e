#pragma once

#include <string>
#include <vector>

#include "scene/selection.h"

namespace launchscope::ui {

/// A plain-text description of a selection, for the inspector, tooltips and screen readers.
struct Description {
    std::string title;
    std::string headline;  ///< "1.5 + 2 = 3.5"
    std::string warning;
    std::vector<std::pair<std::string, std::string>> facts;

    std::string toString() const;
};

/// Fast enough to call on every mouse move. `selection` must be valid for `result`.
Description describeSelection(const LaunchResult& result, const Selection& selection);
/// Returns "3 + 4 = 7", or only the value if the element has no operands.
std::string formatEquation(const LaunchResult& result, const TracedBuffer& buffer, uint64_t index);

/// Returns "–" for an output element that was never written.
std::string formatElementValue(const TracedBuffer& buffer, uint64_t index);
/// Returns the input buffers that KernelInfo::inputOperator combines element-wise, if any.
std::vector<const TracedBuffer*> getOperands(const LaunchResult& result);
std::string formatBlockName(const Launch& launch, uint64_t block);
/// Returns "block 3", preceded by the segment if the launch has several.
std::string formatFullBlockName(const Launch& launch, uint64_t block);
/// Formats the launch configuration and the device as an image caption.
std::string formatCaption(const LaunchResult& result);

}  // namespace launchscope::ui
