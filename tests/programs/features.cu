// Uses each part of the runtime correctly. features.txt is its output with NVIDIA's runtime 13.0 on an H100.
#include <cstdio>
#include <thread>
#include <vector>

constexpr int kCount = 96;

__constant__ int weights[2];
__device__ int total = 5;
__managed__ int managedCount;

struct Rows {
    int** rows;
    int length;
};

__global__ void fill(int* out, int factor) {
    out[threadIdx.x] = factor * threadIdx.x;
}

__global__ void addWeighted(const int* in) {
    atomicAdd(&total, weights[threadIdx.x % 2] * in[threadIdx.x]);
    if (threadIdx.x == 0) ++managedCount;
}

__global__ void swapRows(Rows table) {
    int* first = table.rows[0];
    table.rows[0] = table.rows[1];
    table.rows[1] = first;
    first[table.length - 1] = -1;
}

__global__ void incrementPitched(char* base, size_t pitch) {
    reinterpret_cast<int*>(base + threadIdx.y * pitch)[threadIdx.x] += 10 * threadIdx.y;
}

__global__ void printTwice() {
    printf("first %d\n", threadIdx.x);
    __syncthreads();
    printf("second %d\n", threadIdx.x);
}

int readElement(const int* device, int index) {
    int value = 0;
    cudaMemcpy(&value, device + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

void useVariables(int* data) {
    const int hostWeights[] = {1, 3};
    cudaMemcpyToSymbol(weights, hostWeights, sizeof hostWeights);
    fill<<<1, kCount>>>(data, 1);
    for (int i = 0; i < 2; ++i) addWeighted<<<1, kCount>>>(data);
    int sum = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    printf("variables %d %d\n", sum, managedCount);
}

void usePointerTable(int* data) {
    int* rows[] = {data, data + kCount / 2};
    Rows table{nullptr, kCount / 2};
    cudaMalloc(&table.rows, sizeof rows);
    cudaMemcpy(table.rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    swapRows<<<1, 1>>>(table);
    cudaMemcpy(rows, table.rows, sizeof rows, cudaMemcpyDeviceToHost);
    printf("table %d %d\n", readElement(rows[0], 0), readElement(rows[1], table.length - 1));
    cudaFree(table.rows);
}

void usePitchedMemory() {
    int matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
    char* pitched = nullptr;
    size_t pitch = 0;
    cudaMallocPitch(&pitched, &pitch, sizeof matrix[0], 2);
    cudaMemcpy2D(pitched, pitch, matrix, sizeof matrix[0], sizeof matrix[0], 2, cudaMemcpyHostToDevice);
    incrementPitched<<<1, dim3(3, 2)>>>(pitched, pitch);
    cudaMemcpy2D(matrix, sizeof matrix[0], pitched, pitch, sizeof matrix[0], 2, cudaMemcpyDeviceToHost);
    printf("pitched %zu %d %d\n", pitch, matrix[0][2], matrix[1][2]);
    cudaFree(pitched);
}

void useStreams(int* data) {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, kCount * sizeof(int));
    cudaStream_t producer = nullptr;
    cudaStream_t consumer = nullptr;
    cudaEvent_t filled = nullptr;
    cudaStreamCreate(&producer);
    cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking);
    cudaEventCreate(&filled);
    fill<<<1, kCount, 0, producer>>>(data, 7);
    cudaEventRecord(filled, producer);
    cudaStreamWaitEvent(consumer, filled);
    cudaMemcpyAsync(pinned, data, kCount * sizeof(int), cudaMemcpyDeviceToHost, consumer);
    cudaLaunchHostFunc(consumer, [](void* values) { printf("callback %d\n", static_cast<int*>(values)[2]); }, pinned);
    while (cudaStreamQuery(consumer) == cudaErrorNotReady) {
    }
    printf("streams %d\n", pinned[kCount - 1]);
    cudaFreeHost(pinned);
}

void useThreads() {
    int* managed = nullptr;
    cudaMallocManaged(&managed, 2 * kCount * sizeof(int));
    std::vector<std::thread> threads;
    for (int i = 0; i < 2; ++i) {
        threads.emplace_back([=] {
            fill<<<1, kCount, 0, cudaStreamPerThread>>>(managed + i * kCount, i + 2);
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    }
    for (std::thread& thread : threads) thread.join();
    printf("threads %d %d\n", managed[1], managed[kCount + 1]);
    cudaFree(managed);
}

int main() {
    int* data = nullptr;
    cudaMalloc(&data, kCount * sizeof(int));
    useVariables(data);
    usePointerTable(data);
    usePitchedMemory();
    useStreams(data);
    useThreads();
    printTwice<<<1, 2>>>();
    cudaDeviceSynchronize();
    int blockCount = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blockCount, fill, 256, 0);
    printf("occupancy %d\n", blockCount);
    cudaFree(data);
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
}
