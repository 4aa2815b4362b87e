// The members of cudaDeviceProp that CUDA 13 removed.
#pragma once
#pragma GCC system_header

#ifdef __cplusplus

#include <cuda_runtime.h>

struct LaunchscopeDeviceProp : cudaDeviceProp {
    int clockRate;
    int memoryClockRate;
    int deviceOverlap;
    int kernelExecTimeoutEnabled;
    int computeMode;
};

inline cudaError_t cudaGetDeviceProperties(LaunchscopeDeviceProp* properties, int device) {
    const cudaError_t error = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
    if (error != cudaSuccess) return error;
    cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
    cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
    cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
    return cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
}

#define cudaDeviceProp LaunchscopeDeviceProp

#endif
