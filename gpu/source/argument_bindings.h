#pragma once

#include <optional>

#include "data/request.h"
#include "source/compiled_file.h"
#include "source/dimension_kind.h"

namespace launchscope::source {

/// A compiled kernel and the user's choice for each of its arguments.
struct ArgumentBindings {
    const CompiledFile& file;
    const Request& request;
    std::vector<DimensionKind> dimensionKinds;
    std::vector<ArgumentChoice> userChoices;

    /// Throws InputError for an argument name or an input file that matches no kernel argument.
    ArgumentBindings(const CompiledFile& compiled, const Request& userRequest);

    bool readsBuiltIn(std::string_view builtIn) const;
    bool readsAxis(char axis) const;
    bool hasDimension(DimensionKind dimensionKind) const;
    const ptx::Parameter* findParameter(size_t argumentIndex) const;
    bool isWritten(size_t argumentIndex) const;

    /// Returns the user-specified shape of pointer argument `argumentIndex`, in elements.
    std::optional<Dim3> getSpecifiedShape(size_t argumentIndex) const;

    /// These return no tokens if the host code has no such expression.
    Tokens getHostArgument(size_t argumentIndex) const;
    Tokens getHostConfiguration(size_t position) const;
    HostValues makeHostValues() const {
        return file.getSourceIndex().makeHostValues(file.getKernelChoice().launch);
    }

    /// Returns the macros and constants that the kernel's body uses, with their values.
    std::vector<std::pair<std::string_view, uint64_t>> listConstants() const;
};

}  // namespace launchscope::source
