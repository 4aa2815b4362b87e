#include "cuda/driver/module.h"

#include <array>

#include "support/text.h"

namespace launchscope::cuda {
namespace {

/// From the PTX ISA's release history: CUDA 11.x reads PTX 7.x and 12.x reads 8.x, but for 12.6 and 12.7.
std::pair<int, int> getNewestPtxVersion(int driverVersion) {
    const int major = driverVersion / 1000;
    const int minor = driverVersion % 1000 / 10;
    if (major == 12 && minor >= 6) return {8, minor - 1};
    return {major - 4, minor};
}

}  // namespace

std::string clampPtxVersion(std::string ptx, int driverVersion) {
    constexpr std::string_view kDirective = "\n.version ";
    const size_t start = ptx.starts_with(kDirective.substr(1)) ? kDirective.size() - 1
                                                               : ptx.find(kDirective) + kDirective.size();
    const size_t length = ptx.find('\n', start) - start;
    const std::string versionText = ptx.substr(start, length);
    const std::pair version{std::stoi(versionText), std::stoi(versionText.substr(versionText.find('.') + 1))};
    const auto [major, minor] = std::min(version, getNewestPtxVersion(driverVersion));
    return ptx.replace(start, length, formatText("{}.{}", major, minor));
}

Module::Module(std::string ptx, unsigned maxRegisters) {
    int version = 0;
    LAUNCHSCOPE_CU(cuDriverGetVersion, &version);
    ptx = clampPtxVersion(std::move(ptx), version);

    std::array<char, 2048> log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS};
    std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1),
                                reinterpret_cast<void*>(size_t{maxRegisters})};
    CUmodule module = nullptr;
    const CUresult result = getDriver().cuModuleLoadDataEx(&module, ptx.c_str(), maxRegisters != 0 ? 3 : 2,
                                                           options.data(), values.data());
    if (result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        const std::string_view errorLog = log.data();
        throw CudaError(result,
                        formatText("the driver, made for CUDA {}.{}, rejects this PTX from CUDA {}.{} ({})",
                                   version / 1000, version % 1000 / 10, CUDA_VERSION / 1000,
                                   CUDA_VERSION % 1000 / 10, errorLog.substr(0, errorLog.find('\n'))));
    }
    checkCuda(result, "cuModuleLoadDataEx");
    handle_.reset(module);
}

CUfunction Module::getFunction(const std::string& name) const {
    CUfunction function = nullptr;
    LAUNCHSCOPE_CU(cuModuleGetFunction, &function, handle_.get(), name.c_str());
    return function;
}

CUdeviceptr Module::getVariableAddress(const std::string& name) const {
    CUdeviceptr address = 0;
    LAUNCHSCOPE_CU(cuModuleGetGlobal, &address, nullptr, handle_.get(), name.c_str());
    return address;
}

void allowDynamicSharedMemory(CUfunction function, size_t sharedBytes) {
    if (sharedBytes == 0) return;
    LAUNCHSCOPE_CU(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                   static_cast<int>(sharedBytes));
}

void launchKernel(CUfunction function, const Dim3& grid, const Dim3& block,
                  std::span<const std::byte> parameters, CUstream stream, size_t sharedBytes) {
    size_t size = parameters.size();
    // The driver only reads the parameter block.
    std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::byte*>(parameters.data()),
                               CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    LAUNCHSCOPE_CU(cuLaunchKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes,
                   stream, nullptr, size != 0 ? extra.data() : nullptr);
}

}  // namespace launchscope::cuda
