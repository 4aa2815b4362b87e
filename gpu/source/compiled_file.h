#pragma once

#include <map>
#include <memory>
#include <stop_token>

#include "data/source_error.h"
#include "source/signature.h"

namespace launchscope::source {

/// One compiled kernel of a user's file.
class CompiledFile {
public:
    /// Throws SourceError, InputError and Cancelled.
    CompiledFile(const KernelFile& file, const std::stop_token& stop);

    /// Whether `file` differs from the compiled one only in its arguments and data.
    bool matchesSource(const KernelFile& file) const;

    const SourceIndex& getSourceIndex() const { return sourceIndex_; }
    const KernelChoice& getKernelChoice() const { return choice_; }
    const ptx::Kernel& getKernel() const { return *kernel_; }
    const std::vector<KernelArgument>& getArguments() const { return kernelArguments_; }
    const std::vector<Diagnostic>& getWarnings() const { return warnings_; }
    /// The ways in which the compiled text differs from the file, such as a missing header, for the report.
    const std::vector<std::string>& getNotices() const { return notices_; }

    /// The initial bytes of __constant__ variables, by PTX name.
    using Constants = std::map<std::string, std::vector<std::byte>>;
    std::shared_ptr<const ptx::Kernel> getKernelWithConstants(const Constants& constants);

    /// The first call for an `architecture` assembles the kernel, which is slower than compiling it.
    KernelResources queryResources(int architecture, const std::stop_token& stop);

private:
    KernelFile file_;
    SourceIndex sourceIndex_;
    KernelChoice choice_;
    compile::Source source_;
    std::shared_ptr<const ptx::Kernel> kernel_;
    std::vector<KernelArgument> kernelArguments_;
    std::vector<Diagnostic> warnings_;
    std::vector<std::string> notices_;
    std::pair<Constants, std::shared_ptr<const ptx::Kernel>> initialised_;
    std::map<int, KernelResources> resources_;
};

}  // namespace launchscope::source
