#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cuda/driver/handles.h"
#include "data/dim3.h"

namespace launchscope::cuda {

class Module {
public:
    /// Assembles PTX for the current device. `maxRegisters` of 0 leaves the count to the assembler.
    explicit Module(std::string ptx, unsigned maxRegisters = 0);

    CUfunction getFunction(const std::string& name) const;
    CUdeviceptr getVariableAddress(const std::string& name) const;

private:
    std::unique_ptr<CUmod_st, HandleDeleter> handle_;
};

/// Lowers the PTX's `.version` to the newest that a driver reads. `driverVersion` is 12040 for CUDA 12.4.
std::string clampPtxVersion(std::string ptx, int driverVersion);

/// Sets the dynamic shared memory limit of `function` to `sharedBytes`, which a launch over 48 KiB requires.
void allowDynamicSharedMemory(CUfunction function, size_t sharedBytes);

/// `parameters` is the kernel's whole parameter block, laid out as the kernel declares it.
void launchKernel(CUfunction function, const Dim3& grid, const Dim3& block,
                  std::span<const std::byte> parameters, CUstream stream = nullptr, size_t sharedBytes = 0);

/// Launches one of the kernels in cuda/device, each of which takes one struct.
template <class Parameter>
void launchInternalKernel(CUfunction function, uint64_t blockCount, uint64_t threadCount,
                          const Parameter& parameter) {
    launchKernel(function, {blockCount}, {threadCount}, std::as_bytes(std::span(&parameter, 1)));
}

}  // namespace launchscope::cuda
