// Makes the mistake that its argument names. With a second argument, it runs the corrected code instead. A comment
// that names a mistake marks the host line of its finding.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int kCount = 2000;
constexpr size_t kBytes = kCount * sizeof(int);

__constant__ int offsets[1];

__global__ void twice(const int* in, int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}

__global__ void addOffset(int* values) {
    values[threadIdx.x] += offsets[0];
}

__global__ void storeFirstPerBlock(const int* in, int* out) {
    if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * blockDim.x];
}

__global__ void printCalls(int count) {
    for (int i = 0; i < count; ++i) printf(".");
}

std::string mistake;
bool isCorrected = false;

bool isMade(const char* name) {
    return mistake == name && !isCorrected;
}

void makeStreamMistakes(const int* in, int* out) {
    int* pinned = nullptr;
    cudaMallocHost(&pinned, kBytes);
    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    twice<<<8, 256, 0, first>>>(in, out, kCount);
    const cudaStream_t stream = isMade("stream race") ? second : first;
    cudaMemcpyAsync(pinned, out, kBytes, cudaMemcpyDeviceToHost, stream);  // stream race
    if (!isMade("pinned in flight")) cudaStreamSynchronize(stream);
    printf("%d\n", pinned[5]);  // pinned in flight
    cudaFreeHost(pinned);

    int* managed = nullptr;
    cudaMallocManaged(&managed, kBytes);
    twice<<<8, 256>>>(in, managed, kCount);
    if (!isMade("managed in flight")) cudaDeviceSynchronize();
    printf("%d\n", managed[5]);  // managed in flight
    cudaFree(managed);

    const auto start = std::chrono::steady_clock::now();
    twice<<<8, 256>>>(in, out, kCount);
    if (!isMade("timer")) cudaDeviceSynchronize();
    const auto end = std::chrono::steady_clock::now();  // timer
    if (end < start) abort();
}

int main(int argc, char** argv) {
    mistake = argv[1];
    isCorrected = argc > 2;
    std::vector<int> host(kCount, 1);
    int small[4] = {};
    int* in = nullptr;
    int* out = nullptr;
    cudaMalloc(&in, kBytes);
    if (isMade("bytes for elements")) cudaMalloc(&out, kCount);  // bytes for elements
    if (out == nullptr) cudaMalloc(&out, kBytes);
    cudaMemcpy(in, host.data(), isMade("short upload") ? kCount : kBytes, cudaMemcpyDefault);  // short upload
    if (isMade("host overrun")) cudaMemcpy(small, in, 2 * sizeof small, cudaMemcpyDefault);  // host overrun
    if (isMade("device overrun")) cudaMemset(in, 0, kBytes + 1);  // device overrun
    if (isMade("device pointer")) printf("%d\n", in[0]);  // device pointer
    if (isMade("use after free")) cudaFree(in);
    if (isMade("invalid launch")) twice<<<1, 2000>>>(in, out, kCount);  // invalid launch
    if (isMade("unsupported")) cudaGraphLaunch(nullptr, nullptr);  // unsupported
    if (mistake == "stream race" || mistake == "timer" || mistake.find("flight") != std::string::npos) makeStreamMistakes(in, out);
    if (mistake == "constant") {
        if (isCorrected) cudaMemcpyToSymbol(offsets, small, sizeof offsets);
        addOffset<<<1, 32>>>(in);  // constant
    }

    const int blockCount = isMade("short grid") ? kCount / 256 : 8;  // short grid
    const int* input = isMade("host pointer") ? host.data() : in;
    if (mistake == "partial output") {
        storeFirstPerBlock<<<7, 256>>>(in, out);
    } else {
        twice<<<blockCount, 256>>>(input, out, isMade("unread input") ? 1000 : kCount);  // use after free, host pointer, unread input, unused result
    }
    const int* result = isMade("unused result") ? in : out;
    const size_t resultBytes = isMade("short download") || isMade("bytes for elements") ? kCount : kBytes;
    if (isMade("swapped copy")) cudaMemcpy(out, host.data(), kBytes, cudaMemcpyDeviceToHost);  // swapped copy
    cudaMemcpy(host.data(), result, resultBytes, cudaMemcpyDeviceToHost);  // short download
    if (!isMade("use after free")) cudaFree(in);
    cudaFree(out);
    if (isMade("double free")) cudaFree(out);  // double free
    if (mistake == "printf overflow") printCalls<<<4, 256>>>(isCorrected ? 1 : 40);  // printf overflow
    if (mistake == "exit") printCalls<<<1, 1>>>(1);  // exit
    if (!isMade("exit")) cudaDeviceSynchronize();
    return isMade("unread input") ? 3 : 0;
}
