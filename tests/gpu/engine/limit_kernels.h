#pragma once

#include <string>

#include "support/text.h"

namespace launchscope {

/// Returns a kernel with 100 live accumulators. `attribute` precedes its name.
inline std::string makeRegisterHeavyKernel(const std::string& attribute = "") {
    return "__global__ void " + attribute + R"( heavy(const float* in, float* out, int n) {
        float terms[100];
        #pragma unroll
        for (int k = 0; k < 100; ++k) terms[k] = k;
        #pragma unroll 1
        for (int pass = 0; pass < 3; ++pass) {
            const float factor = in[(threadIdx.x + pass) % n];
            #pragma unroll
            for (int k = 0; k < 100; ++k) terms[k] = terms[k] * factor + 2;
        }
        float sum = 0;
        #pragma unroll
        for (int k = 0; k < 100; ++k) sum += terms[k];
        if (threadIdx.x < n) out[threadIdx.x] = sum;
    })";
}

inline std::string makeOptInCall(uint64_t bytes, const std::string& kernel = "stage") {
    return formatText("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {});", kernel,
                      bytes);
}

/// Returns a program that runs `setup`, and then reverses 64 thread indices through the last words of `bytes`
/// of dynamic shared memory.
inline std::string makeSharedMemoryProgram(uint64_t bytes, const std::string& setup) {
    return formatText(R"(__global__ void stage(int* out) {{
        extern __shared__ int words[];
        words[{0} / 4 - 1 - threadIdx.x] = threadIdx.x;
        __syncthreads();
        out[threadIdx.x] = words[{0} / 4 - 64 + threadIdx.x];
    }}
    __global__ void other() {{}}
    int main() {{ int* out; cudaMalloc(&out, 256); {1} stage<<<1, 64, {0}>>>(out); }})",
                      bytes, setup);
}

}  // namespace launchscope
