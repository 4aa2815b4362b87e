#pragma once

#include <span>
#include <string_view>

namespace launchscope::builder {

struct EmbeddedFile {
    std::string_view path;  ///< "runtime/NAME" for gpu/runtime, and "include/NAME" for resources/include.
    std::string_view text;
};

std::span<const EmbeddedFile> getEmbeddedFiles();

}  // namespace launchscope::builder
