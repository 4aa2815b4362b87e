#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data/finding.h"
#include "support/error.h"

namespace launchscope {

struct Diagnostic {
    int line = 0;  ///< The line in the user's file, or 0. A location in a header is part of `message`.
    Severity severity = Severity::Error;
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};

/// Thrown if a user's file has no kernel that can run.
class SourceError : public InputError {
public:
    SourceError(const std::string& text, std::vector<Diagnostic> found, std::vector<std::string> names = {})
        : InputError(text), diagnostics(std::move(found)), kernels(std::move(names)) {}

    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> kernels;  ///< The kernels that the file defines, if they are known.
};

}  // namespace launchscope
