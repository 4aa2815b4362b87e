#pragma once

#include <optional>

#include "source/file_plan.h"
#include "support/lru_cache.h"

namespace launchscope::source {

/// Caches the recently compiled files and the last buffer contents, so that changing the launch needs no
/// compilation or data generation.
class FileCache {
public:
    CompiledFile& compileFile(const KernelFile& file, const std::stop_token& stop);

    /// Sets the buffer contents of `invocation`. Returns the expected output if `expected` is not null.
    std::optional<TypedArray> fillBuffers(const FilePlan& plan, const DataFilePtr& expected,
                                          KernelInvocation& invocation, const std::stop_token& stop);

private:
    LruCache<CompiledFile, 8> files_;
    std::vector<std::pair<ContentsSpec, TypedArray>> contents_;
};

}  // namespace launchscope::source
