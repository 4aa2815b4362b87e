// Functions that CUDA 13 removed. They are templates, so a program's own function of the same name is
// preferred.
#pragma once
#pragma GCC system_header

#include <cuda_runtime_api.h>

#ifdef __cplusplus

#ifndef cudaThreadSynchronize
template <class = void>
cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}
#endif

#ifndef cudaThreadExit
template <class = void>
cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}
#endif

inline cudaMemLocation launchscopeMakeLocation(int device) {
    cudaMemLocation location{};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

template <class = void>
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(pointer, bytes, launchscopeMakeLocation(device), 0, stream);
}

template <class = void>
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(pointer, bytes, advice, launchscopeMakeLocation(device));
}

#else

#ifndef cudaThreadSynchronize
#define cudaThreadSynchronize cudaDeviceSynchronize
#endif
#ifndef cudaThreadExit
#define cudaThreadExit cudaDeviceReset
#endif

#endif
