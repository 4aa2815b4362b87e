#pragma once

#include "cuda/device/layout.h"

namespace launchscope::cuda {

constexpr U32 kAllLanes = ~0U;

/// Converts a global address. Stating the state space saves the compiler a run-time test at every atomic.
template <class T>
__device__ __forceinline__ T* toPointer(Address address) {
    return static_cast<T*>(__cvta_global_to_generic(address));
}

__device__ __forceinline__ U32 getLaneIndex() {
    U32 lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

__device__ __forceinline__ U32 getLinearThreadIndex() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ U32 getLinearBlockIndex() {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ __forceinline__ U64 readGlobalTimerNs() {
    U64 now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

}  // namespace launchscope::cuda
