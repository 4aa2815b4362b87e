// Prints the error code of each correct and incorrect use of the runtime. error_codes.txt is its output with
// NVIDIA's runtime 13.0 on an H100.
#include <cstdio>

#define PRINT_RESULT(call) (printf("%s: %d\n", #call, static_cast<int>(call)), cudaGetLastError())

__constant__ int table[4];
__device__ int counter;

__global__ void store(int* out) { out[threadIdx.x] = 1; }
__global__ void __launch_bounds__(64) storeBounded(int* out) { out[threadIdx.x] = 1; }

int main() {
    int host[64] = {};
    int other[64] = {};
    int* device = nullptr;
    int* second = nullptr;
    int* pinned = nullptr;
    int* managed = nullptr;
    void* unused = nullptr;
    PRINT_RESULT(cudaMalloc(&device, sizeof host));
    PRINT_RESULT(cudaMalloc(&second, sizeof host));
    PRINT_RESULT(cudaMallocHost(&pinned, sizeof host));
    PRINT_RESULT(cudaMallocManaged(&managed, sizeof host));
    PRINT_RESULT(cudaMalloc(&unused, 0));
    PRINT_RESULT(cudaMallocManaged(&unused, 0));
    PRINT_RESULT(cudaMalloc(nullptr, 4));
    PRINT_RESULT(cudaMalloc(&unused, size_t{1} << 45));

    PRINT_RESULT(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToDevice));
    PRINT_RESULT(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToHost));
    PRINT_RESULT(cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToDevice));
    PRINT_RESULT(cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToHost));
    PRINT_RESULT(cudaMemcpy(second, device, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(second, device, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(other, host, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(other, host, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(device, pinned, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(pinned, device, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(managed, device, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(device, host, sizeof host, static_cast<cudaMemcpyKind>(7)));
    PRINT_RESULT(cudaMemcpy(device + 1, host, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(host, device + 1, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(pinned + 1, device, sizeof host, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpy(nullptr, host, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(device, nullptr, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaMemset(device, 0, sizeof host + 1));
    PRINT_RESULT(cudaMemset(host, 0, sizeof host));
    PRINT_RESULT(cudaMemset(pinned, 0, sizeof host));
    PRINT_RESULT(cudaMemcpyToSymbol(table, host, sizeof table));
    PRINT_RESULT(cudaMemcpyToSymbol(table, host, sizeof table + 4));
    PRINT_RESULT(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    PRINT_RESULT(cudaMemcpyToSymbol(other, host, 4));
    PRINT_RESULT(cudaMemcpyFromSymbol(host, counter, 4));

    PRINT_RESULT((store<<<1, 2048>>>(device), cudaPeekAtLastError()));
    PRINT_RESULT((store<<<0, 32>>>(device), cudaPeekAtLastError()));
    PRINT_RESULT((store<<<dim3(1, 70000), 32>>>(device), cudaPeekAtLastError()));
    PRINT_RESULT((store<<<1, 32, 65536>>>(device), cudaPeekAtLastError()));
    PRINT_RESULT((storeBounded<<<1, 128>>>(device), cudaPeekAtLastError()));
    PRINT_RESULT(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));

    cudaEvent_t recorded = nullptr;
    cudaEvent_t unrecorded = nullptr;
    cudaEvent_t untimed = nullptr;
    float ms = 0;
    cudaEventCreate(&recorded);
    cudaEventCreate(&unrecorded);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventRecord(recorded);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    PRINT_RESULT(cudaEventElapsedTime(&ms, recorded, unrecorded));
    PRINT_RESULT(cudaEventElapsedTime(&ms, recorded, untimed));
    PRINT_RESULT(cudaEventQuery(unrecorded));
    PRINT_RESULT(cudaEventRecord(nullptr));
    PRINT_RESULT(cudaStreamDestroy(nullptr));
    PRINT_RESULT(cudaSetDevice(99));
    cudaDeviceProp properties;
    PRINT_RESULT(cudaGetDeviceProperties(&properties, 99));

    PRINT_RESULT(cudaFree(nullptr));
    PRINT_RESULT(cudaFree(host));
    PRINT_RESULT(cudaFree(device + 1));
    PRINT_RESULT(cudaFreeHost(device));
    PRINT_RESULT(cudaHostUnregister(host));
    PRINT_RESULT(cudaFree(second));
    PRINT_RESULT(cudaFree(second));
    PRINT_RESULT(cudaMemcpy(second, host, sizeof host, cudaMemcpyHostToDevice));
    PRINT_RESULT(cudaFree(pinned));
}
