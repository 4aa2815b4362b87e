#pragma once

#include <array>
#include <string>

#include "gpu/interpreter/test_helpers.h"

namespace launchscope {

/// Bodies of k(int* out, const int* in, int n) that cover every part of the instrumenter, and do not depend
/// on the schedule. `i` is the thread's index in the grid.
constexpr auto kSampleBodies = std::to_array<std::string_view>({
    "out[i - 1] = in[i + 3];",
    "if (i < n) atomicAdd(&out[in[i] % 7], i);",
    "if (i < n / 4) ((int4*)out)[i] = ((const int4*)in)[i];",
    "if (i < 8) ((int2*)(out + 1))[i] = {i, i};",
    "if (i < n) ((char*)out)[i] = ((const short*)in)[i];",
    "if (i < n) { int sum = 0; for (int k = 0; k < n; k += 3) sum += in[k]; out[i] = sum; }",
    "for (int k = i; k < n; k += gridDim.x * blockDim.x / 4) if (i < gridDim.x * blockDim.x / 4) out[k] = "
    "in[n - 1 - k];",
    "int sum = 0; for (int k = 0; k < n; ++k) sum += in[(k * k / 50 + i / 8) % 470 - 9]; if (i < n) out[i] = "
    "sum;",
    "int sum = 0; for (int k = 0; k < 20 * n; ++k) sum += ((volatile int*)in)[i % 3]; if (i < n) out[i] = "
    "sum;",
    "for (int k = n - 2 - 32 + i % 32; k >= -40; k -= 32) atomicAdd(&out[k], in[k + i / 32 % 2]);",
    "for (int k = 0; k < n; ++k) { if (k == i) return; atomicAdd(&out[k], 1); }",
    "__shared__ int s[96]; s[threadIdx.x] = i; __syncthreads(); if (i < n) out[i] = s[95 - threadIdx.x];",
    "__shared__ int s[96]; s[threadIdx.x] = i; __syncthreads(); if (i < n) out[i] = s[int(threadIdx.x) * 2 - "
    "9];",
    "extern __shared__ int d[]; d[threadIdx.x] = i; __syncthreads(); if (i < n) out[i] = d[threadIdx.x + 40 "
    "* (i % 2) * (threadIdx.x > 90)];",
    "int a[8]; for (int k = 0; k < 8; ++k) a[(k + n) % 8] = k * i; if (i < n) out[i] = a[in[i] % 10];",
    "if (i < n) out[i] = table[in[i] % 6];",
    "if (i < n) out[i] = large[in[i] * 40];",
    "if (i == 0) counter = n; if (i < n) out[i] = words[in[i] % 5];",
    "__shared__ int s[96]; s[threadIdx.x] = -i; __syncthreads(); const int* p = in[i % n] % 2 ? s : in; if "
    "(i < n) out[i] = p[i % 96];",
    "int* p = in[i % n] % 2 ? out : (int*)nullptr; if (i < n) p[i] = 1;",
    "int v = __shfl_xor_sync(~0u, i, 5) + __popc(__ballot_sync(~0u, i % 3)); if (i < n) out[i] = v;",
    "if (i < n) out[i] = printf(\"%d %s %5.2f %lld\\n\", i, i % 2 ? \"odd\" : \"even\", i / 3.0, 1LL << i % "
    "60);",
    "if (i > 300) for (int k = 0; k < 2000; ++k) printf(\"%d:%d \", i, k);",
});

inline KernelInvocation makeSampleInvocation(std::string_view body) {
    const std::string source =
        "__constant__ int table[4] = {5, 6, 7, 8}, large[16000] = {3}; __device__ int counter, words[4] = "
        "{1, 2, 3, 4};\n"
        "__global__ void k(int* out, const int* in, int n) { int i = blockIdx.x * blockDim.x + "
        "threadIdx.x;\n" +
        std::string(body) + "\n}";
    constexpr int kElements = 450;
    KernelInvocation invocation = interpreter::makeInvocation(
        interpreter::compileKernel(source), {5}, {96},
        {interpreter::makeZeroBuffer("out", kElements), interpreter::makeIotaBuffer("in", kElements)},
        {kElements});
    invocation.buffers[0].output = true;
    invocation.launch.sharedBytes = 96 * sizeof(int);
    return invocation;
}

}  // namespace launchscope
