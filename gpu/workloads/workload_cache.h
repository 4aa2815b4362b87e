#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>
#include <vector>

#include "execution/kernel_invocation.h"
#include "workloads/workload.h"

namespace launchscope {

/// Creates kernel invocations for workloads. It caches the parsed kernels, the last inputs and their
/// reference output. A change of grid, block or streams thus reuses the same arrays, which the GPU need not
/// upload again.
class WorkloadCache {
public:
    /// The buffers have shapes and types but no contents, so that memory requirements can be checked first.
    KernelInvocation makeInvocation(const Workload& workload, const Launch& launch,
                                    const std::vector<DataFilePtr>& inputs = {});

    /// Sets the buffer contents of `invocation`, and returns the reference output. The request's data files
    /// override both.
    TypedArray fillBuffers(const Workload& workload, KernelInvocation& invocation,
                           const std::stop_token& stop, const Request& request = {});

private:
    struct Contents {
        std::vector<BufferSpec> specs;
        Dim3 n;
        std::vector<DataFilePtr> inputs;
        std::vector<TypedArray> buffers;
        std::optional<TypedArray> expected;
        std::tuple<Reference, uint32_t, DataFilePtr> expectedKey;  ///< Reference, work and expected file.
    };

    std::map<std::string_view, std::shared_ptr<const ptx::Kernel>> kernels_;
    Contents contents_;
};

}  // namespace launchscope
