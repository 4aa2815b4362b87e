// launchscope's implementation of the error checks and device selection of NVIDIA's CUDA samples.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#include "helper_string.h"

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

inline const char* _cudaGetErrorEnum(cudaError_t error) {
    return cudaGetErrorName(error);
}

template <class Status>
const char* _cudaGetErrorEnum(Status) {
    return "a library's status";
}

template <class Status>
void launchscopeCheckStatus(Status status, const char* expression, const char* file, int line) {
    if (static_cast<int>(status) == 0) return;
    fprintf(stderr, "%s:%d: %s returned %d (%s).\n", file, line, expression, static_cast<int>(status),
            _cudaGetErrorEnum(status));
    exit(EXIT_FAILURE);
}

inline void launchscopeCheckLastError(const char* message, bool shouldExit, const char* file, int line) {
    const cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s: %s (%d).\n", file, line, message, cudaGetErrorString(error),
            static_cast<int>(error));
    if (shouldExit) exit(EXIT_FAILURE);
}

#define checkCudaErrors(call) launchscopeCheckStatus((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) launchscopeCheckLastError(message, true, __FILE__, __LINE__)
#define printLastCudaError(message) launchscopeCheckLastError(message, false, __FILE__, __LINE__)

// Returns the number of FP32 cores in one SM of compute capability `major`.`minor`.
inline int _ConvertSMVer2Cores(int major, int minor) {
    if (major == 3) return 192;
    return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

inline int gpuDeviceInit(int device) {
    if (device < 0) device = 0;
    checkCudaErrors(cudaSetDevice(device));
    return device;
}

// launchscope presents one device to a program.
inline int gpuGetMaxGflopsDeviceId() {
    return 0;
}

inline int findCudaDevice(int argc, const char* const* argv) {
    const int device = gpuDeviceInit(getCmdLineArgumentInt(argc, argv, "device"));
    cudaDeviceProp properties = {};
    checkCudaErrors(cudaGetDeviceProperties(&properties, device));
    printf("Device %d is \"%s\", with compute capability %d.%d.\n", device, properties.name, properties.major,
           properties.minor);
    return device;
}

inline bool checkCudaCapabilities(int major, int minor) {
    int device = 0;
    cudaDeviceProp properties = {};
    checkCudaErrors(cudaGetDevice(&device));
    checkCudaErrors(cudaGetDeviceProperties(&properties, device));
    return properties.major > major || (properties.major == major && properties.minor >= minor);
}
