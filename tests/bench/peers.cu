// What launchscope is compared with on a GPU. Prints the median in milliseconds.
//
//   launchscope_peers harness|cub|blocking|upload N [BLOCK]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include <cub/device/device_transform.cuh>

#include "kernels/add.cu"

namespace {

template <class Sample>
float measureMedian(int count, const Sample& sample) {
    sample();
    std::vector<float> times(count);
    std::generate(times.begin(), times.end(), sample);
    std::sort(times.begin(), times.end());
    return times[count / 2];
}

template <class Launch>
float measureKernelMs(const Launch& launch) {
    int cacheBytes = 0;
    void* filler = nullptr;
    cudaEvent_t before, after;
    cudaDeviceGetAttribute(&cacheBytes, cudaDevAttrL2CacheSize, 0);
    cudaMalloc(&filler, cacheBytes);
    cudaEventCreate(&before);
    cudaEventCreate(&after);
    return measureMedian(41, [&] {
        cudaMemsetAsync(filler, 0, cacheBytes);
        cudaEventRecord(before);
        launch();
        cudaEventRecord(after);
        cudaEventSynchronize(after);
        float ms = 0;
        cudaEventElapsedTime(&ms, before, after);
        return ms;
    });
}

template <class Work>
float measureWallMs(const Work& work) {
    return measureMedian(9, [&] {
        const auto start = std::chrono::steady_clock::now();
        work();
        cudaDeviceSynchronize();
        return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
    });
}

float measurePeer(const std::string& peer, unsigned n, unsigned block) {
    const size_t bytes = n * sizeof(float);
    std::vector<float> hostA(n), hostB(n), hostOut(n);
    for (unsigned i = 0; i < n; ++i) hostB[n - 1 - i] = hostA[i] = (i * 2654435761U >> 8) * 0x1p-24F;
    float *a, *b, *out;
    for (float** buffer : {&a, &b, &out}) cudaMalloc(buffer, bytes);
    const auto upload = [&] {
        cudaMemcpy(a, hostA.data(), bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(b, hostB.data(), bytes, cudaMemcpyHostToDevice);
    };
    const auto launch = [&] { add<<<(n + block - 1) / block, block>>>(a, b, out, n); };
    upload();
    if (peer == "harness") return measureKernelMs(launch);
    if (peer == "cub") {
        return measureKernelMs([&] {
            cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), out, n, cuda::std::plus<float>());
        });
    }
    if (peer == "blocking") {
        return measureWallMs([&] {
            upload();
            launch();
            cudaMemcpy(hostOut.data(), out, bytes, cudaMemcpyDeviceToHost);
        });
    }
    char* pinned = nullptr;
    cudaMallocHost(&pinned, 2 * bytes);
    return measureWallMs([&] {
        cudaMemcpyAsync(a, pinned, bytes, cudaMemcpyHostToDevice);
        cudaMemcpyAsync(b, pinned + bytes, bytes, cudaMemcpyHostToDevice);
    });
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const float ms = measurePeer(argv[1], std::stoul(argv[2]), argc > 3 ? std::stoul(argv[3]) : 512);
    if (cudaGetLastError() != cudaSuccess) return 1;
    std::printf("%f\n", ms);
}
