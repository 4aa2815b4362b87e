// Thousands of varied runs on one engine, which must leave host and device memory flat.

#include <atomic>
#include <fstream>

#include <malloc.h>

#include "../gpu/engine/random_launch.h"
#include "bench.h"
#include "cuda/driver/driver.h"
#include "execution/sampler.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

constexpr int kSoakRunCount = 5000;

/// After this many runs, the module and file caches are full.
constexpr int kWarmUpRunCount = 1000;

constexpr const char* kEditedKernel = R"(__device__ unsigned calls;
__global__ void scale(const float* in, float* out, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) ++calls;
    if (i < n) out[i] = in[i] * {}.f;
}})";

Request makeSoakRequest(RandomLaunches& random, int run) {
    static const std::vector<WorkloadInfo> workloads = listWorkloads();
    Request request = random.next(random.drawOneIn(20) ? 1'000'000 : 20'000);
    if (run % 100 == 0) {
        request = {.file = KernelFile{.text = formatText(kEditedKernel, run)}, .n = request.n};
    } else if (random.drawOneIn(10)) {
        const WorkloadInfo& workload = workloads[random.drawUpTo(workloads.size()) - 1];
        request = {.workload = workload.name,
                   .n = workload.defaults.n.rank() == 2
                            ? Dim3{random.drawUpTo(99) + 1, random.drawUpTo(99) + 1}
                            : request.n};
    } else {
        request.memory = static_cast<HostMemory>(random.drawUpTo(3) - 1);
        request.order = static_cast<IssueOrder>(random.drawUpTo(2) - 1);
    }
    request.timing = request.file || random.drawOneIn(5);
    request.cpuTimes = request.timing && random.drawOneIn(10);
    return request;
}

double readResidentMiB() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmRSS:")) return std::stod(line.substr(6)) / 1024;
    }
    return 0;
}

/// Returns the usage of the whole device, including other processes.
double readUsedDeviceMiB() {
    size_t free = 0;
    size_t total = 0;
    LAUNCHSCOPE_CU(cuMemGetInfo, &free, &total);
    return static_cast<double>(total - free) / 0x1p20;
}

/// Buffers keep their largest size between runs, so the largest runs of all come before each reading.
void readMemory(benchmark::State& state, Engine& engine, BackendChoice backend, const std::string& when) {
    for (const HostMemory memory : {HostMemory::Pageable, HostMemory::Pinned})
        engine.run({.n = Dim3{1 << 22}, .memory = memory, .backend = backend, .cpuTimes = false});
    state.counters["host_MiB_" + when] = readResidentMiB();
    // The allocator retains freed pages, so allocated bytes show a leak more clearly than resident memory.
    const struct mallinfo2 heap = mallinfo2();
    state.counters["heap_MiB_" + when] = static_cast<double>(heap.uordblks + heap.hblkhd) / 0x1p20;
    if (backend == BackendChoice::Gpu) state.counters["device_MiB_" + when] = readUsedDeviceMiB();
}

void soak(benchmark::State& state, BackendChoice backend) {
    Engine engine;
    if (backend == BackendChoice::Gpu && !requireGpu(state, engine)) return;
    RandomLaunches random(7);
    const Stopwatch stopwatch;
    for (int run = 1; run <= kSoakRunCount; ++run) {
        Request request = makeSoakRequest(random, run);
        request.backend = backend;
        const std::stop_source stop;
        std::atomic<int> reportsLeft = random.drawOneIn(10) ? static_cast<int>(random.drawUpTo(6)) : -1;
        const auto cancelMidway = [&](std::string_view, double) {
            if (--reportsLeft == 0) stop.request_stop();
        };
        try {
            const LaunchResult result = engine.run(request, {stop.get_token(), cancelMidway});
            state.counters["timelines"] += result.streams ? 1 : 0;
            state.counters["cupti"] += result.streams && result.streams->method == "CUPTI" ? 1 : 0;
            state.counters["notices"] += result.notices.empty() ? 0 : 1;
        } catch (const Cancelled&) {
            state.counters["cancelled"] += 1;
        } catch (const InputError&) {
            state.counters["refused"] += 1;
        }
        if (run == kWarmUpRunCount) readMemory(state, engine, backend, "1_warm");
        if (run == kSoakRunCount / 2) readMemory(state, engine, backend, "2_half");
    }
    readMemory(state, engine, backend, "3_end");
    reportTime(state, stopwatch.ms());
}

BENCHMARK_CAPTURE(soak, gpu, BackendChoice::Gpu)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(soak, cpu, BackendChoice::Cpu)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
