#pragma once

#include <stdexcept>
#include <string>

#include <cuda.h>

#include "support/shared_library.h"

// Version 1 of this function is sufficient, and drivers before CUDA 12.8 lack version 2.
#undef cuEventElapsedTime
extern "C" CUresult CUDAAPI cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);

namespace launchscope::cuda {

struct Driver {
    SharedLibrary library{kDriverFile};
    LAUNCHSCOPE_IMPORT(cuCtxSetCurrent);
    LAUNCHSCOPE_IMPORT(cuCtxSynchronize);
    LAUNCHSCOPE_IMPORT(cuDeviceGet);
    LAUNCHSCOPE_IMPORT(cuDeviceGetAttribute);
    LAUNCHSCOPE_IMPORT(cuDeviceGetCount);
    LAUNCHSCOPE_IMPORT(cuDeviceGetName);
    LAUNCHSCOPE_IMPORT(cuDevicePrimaryCtxRelease);
    LAUNCHSCOPE_IMPORT(cuDevicePrimaryCtxRetain);
    LAUNCHSCOPE_IMPORT(cuDeviceTotalMem);
    LAUNCHSCOPE_IMPORT(cuDriverGetVersion);
    LAUNCHSCOPE_IMPORT(cuEventCreate);
    LAUNCHSCOPE_IMPORT(cuEventDestroy);
    LAUNCHSCOPE_IMPORT(cuEventElapsedTime);
    LAUNCHSCOPE_IMPORT(cuEventQuery);
    LAUNCHSCOPE_IMPORT(cuEventRecord);
    LAUNCHSCOPE_IMPORT(cuEventSynchronize);
    LAUNCHSCOPE_IMPORT(cuFuncGetAttribute);
    LAUNCHSCOPE_IMPORT(cuFuncSetAttribute);
    LAUNCHSCOPE_IMPORT(cuGetErrorString);
    LAUNCHSCOPE_IMPORT(cuInit);
    LAUNCHSCOPE_IMPORT(cuLaunchKernel);
    LAUNCHSCOPE_IMPORT(cuMemAlloc);
    LAUNCHSCOPE_IMPORT(cuMemFree);
    LAUNCHSCOPE_IMPORT(cuMemFreeHost);
    LAUNCHSCOPE_IMPORT(cuMemGetInfo);
    LAUNCHSCOPE_IMPORT(cuMemHostAlloc);
    LAUNCHSCOPE_IMPORT(cuMemHostGetDevicePointer);
    LAUNCHSCOPE_IMPORT(cuMemcpyDtoDAsync);
    LAUNCHSCOPE_IMPORT(cuMemcpyDtoH);
    LAUNCHSCOPE_IMPORT(cuMemcpyDtoHAsync);
    LAUNCHSCOPE_IMPORT(cuMemcpyHtoD);
    LAUNCHSCOPE_IMPORT(cuMemcpyHtoDAsync);
    LAUNCHSCOPE_IMPORT(cuMemsetD8Async);
    LAUNCHSCOPE_IMPORT(cuModuleGetFunction);
    LAUNCHSCOPE_IMPORT(cuModuleGetGlobal);
    LAUNCHSCOPE_IMPORT(cuModuleLoadDataEx);
    LAUNCHSCOPE_IMPORT(cuModuleUnload);
    LAUNCHSCOPE_IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
    LAUNCHSCOPE_IMPORT(cuStreamCreate);
    LAUNCHSCOPE_IMPORT(cuStreamDestroy);
};

/// Throws LibraryMissing.
const Driver& getDriver();

/// what() returns a clause, such as "cuMemAlloc failed: out of memory".
class CudaError : public std::runtime_error {
public:
    CudaError(CUresult code, const std::string& text) : std::runtime_error(text), code_(code) {}
    CUresult getCode() const { return code_; }

private:
    CUresult code_;
};

void checkCuda(CUresult result, const char* call);

}  // namespace launchscope::cuda

/// Calls the driver and throws a CudaError that names the call if it fails.
#define LAUNCHSCOPE_CU(name, ...) \
    ::launchscope::cuda::checkCuda(::launchscope::cuda::getDriver().name(__VA_ARGS__), #name)
