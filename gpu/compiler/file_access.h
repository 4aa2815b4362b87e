#pragma once

#include <string>
#include <string_view>

#include "compiler/nvrtc.h"

// NVRTC opens any path that a source names, and quotes the file in its errors. These functions leave it
// only Source::headers and the toolkit's headers.

namespace launchscope::compile {

/// Whether `name` stays within the directory that it is looked up in.
bool isSafeHeaderName(std::string_view name);

/// Returns `name` if it is safe, and otherwise a safe name that resembles it.
std::string makeSafeHeaderName(std::string_view name);

/// Turns each #include whose operand is not a safe literal name into #error, and each #embed too, and makes
/// __has_include false. This works on the raw text, so it does not depend on which branches are compiled.
Source disableFileAccess(Source source);

/// Changes the working directory, where NVRTC looks for quoted names, to NVRTC's own. Where the kernel
/// supports Landlock, also forbids opening files outside the toolkit. It cannot be undone, so only the
/// compiler's own process calls it.
void confineProcessToToolkit();

}  // namespace launchscope::compile
