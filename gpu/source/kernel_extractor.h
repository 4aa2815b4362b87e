#pragma once

#include "compiler/nvrtc.h"
#include "source/declarations.h"

namespace launchscope::source {

constexpr std::string_view kPreludeName = "launchscope_prelude.h";

/// Returns the source with all code that `kernel` does not need replaced by spaces, which preserves line
/// numbers. The prelude is one of its headers. `instance` is the kernel's name with its template arguments.
compile::Source extractKernelSource(const TranslationUnit& unit, std::span<const Declaration> declarations,
                                    const Declaration& kernel, std::string_view instance);

}  // namespace launchscope::source
