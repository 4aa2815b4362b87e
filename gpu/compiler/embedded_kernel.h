#pragma once

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "data/kernel_resources.h"

namespace launchscope {

/// A .cu file that the build compiled to PTX, so that it runs without NVRTC.
struct EmbeddedKernel {
    std::string_view name;  ///< The file name without ".cu".
    std::string_view source;
    std::string_view ptx;
    std::string_view entry;
    std::map<int, KernelResources> resources;  ///< By architecture: 86 for compute capability 8.6.
};

/// Defined by the build.
const std::vector<EmbeddedKernel>& getEmbeddedKernels();

inline const EmbeddedKernel& getEmbeddedKernel(std::string_view name) {
    const auto found = std::ranges::find(getEmbeddedKernels(), name, &EmbeddedKernel::name);
    if (found == getEmbeddedKernels().end())
        throw std::logic_error("No such built-in kernel: " + std::string(name));
    return *found;
}

}  // namespace launchscope
