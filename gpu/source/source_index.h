#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/host_launch.h"

namespace launchscope::source {

struct KernelChoice {
    std::string instance;  ///< "scale", or "sum<float, 256>"
    const Declaration* declaration = nullptr;
    const HostLaunch* launch = nullptr;
};

/// The declarations, launches and kernels of a file, found without compiling it. Its members point into each
/// other.
class SourceIndex {
public:
    /// Throws InputError for a file that is too large.
    explicit SourceIndex(const KernelFile& file);

    const TranslationUnit& getUnit() const { return unit_; }
    std::span<const Declaration> getDeclarations() const { return declarations_; }
    std::vector<std::string> getKernelNames() const;

    /// Throws SourceError if the file does not define `requestedName`. An empty name selects the first kernel
    /// launched.
    KernelChoice chooseKernel(const std::string& requestedName) const;

    HostValues makeHostValues(const HostLaunch* launch) const;

private:
    std::string formatInstanceName(const Declaration& kernel, const HostLaunch* launch) const;
    [[noreturn]] void throwKernelNotFound(std::string_view name) const;

    TranslationUnit unit_;
    std::vector<Declaration> declarations_;
    std::vector<HostLaunch> launches_;
    std::vector<KernelChoice> kernels_;
};

}  // namespace launchscope::source
