#pragma once

// Declares what device code takes from CUDA, for clang-tidy alone: clang's own CUDA headers need cuRAND,
// which ./dev does not fetch.

#pragma clang system_header

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))

#include <__clang_cuda_builtin_vars.h>

using size_t = decltype(sizeof 0);
struct float4 {
    float x, y, z, w;
};

#pragma clang force_cuda_host_device begin
extern "C" int printf(const char* format, ...);
float fmaf(float a, float b, float c);
float sqrtf(float a);
unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
void __syncwarp(unsigned mask = ~0U);
int __ffs(int bits);
int __clz(int bits);
unsigned __match_any_sync(unsigned mask, unsigned long long value);
int __popc(unsigned bits);
void* __cvta_global_to_generic(size_t address);
// clang-format off
template <class T> T min(T a, T b);
template <class T> T max(T a, T b);
template <class T> T __ldg(const T* address);
template <class T> T __ldcs(const T* address);
template <class T> T __shfl_sync(unsigned mask, T value, int lane);
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned lanes);
template <class T, class U> T atomicAdd(T* address, U value);
template <class T, class U> T atomicMax(T* address, U value);
template <class T, class U> T atomicOr(T* address, U value);
template <class T, class U> T atomicExch(T* address, U value);
template <class T> T atomicCAS(T* address, T expected, T value);
// clang-format on
#pragma clang force_cuda_host_device end
