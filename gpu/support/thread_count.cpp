#include "support/thread_count.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/stopwatch.h"

namespace launchscope {
namespace {

/// Returns how many of `requestedCount` threads can exist at once.
size_t countStartableThreads(size_t requestedCount) {
    std::vector<std::jthread> threads;
    threads.reserve(requestedCount);
    std::promise<void> release;  // Its destructor releases the threads.
    const auto wait = [end = release.get_future().share()] { end.wait(); };
    try {
        while (threads.size() < requestedCount) threads.emplace_back(wait);
    } catch (const std::system_error&) {
        return threads.size();
    }
    return requestedCount;
}

void startWorkersNow(size_t threads) {
    std::atomic<size_t> arrived = 0;
    const Stopwatch waited;
    const auto waitForWorkers = [&](size_t) {
        for (++arrived; arrived < threads && waited.ms() < 100;) std::this_thread::yield();
    };
    tbb::parallel_for(size_t{0}, threads, waitForWorkers, tbb::simple_partitioner());
}

}  // namespace

size_t fitThreadsToLimits(std::optional<uint64_t> addressSpace) {
    constexpr uint64_t kSpaceForEach = uint64_t{128} << 20;
#ifdef __GLIBC__
    if (addressSpace) mallopt(M_ARENA_MAX, 1);  // Each further arena reserves 64 MiB.
#endif
    const size_t cores = tbb::this_task_arena::max_concurrency();
    const size_t threads = 1 + countStartableThreads(std::min<uint64_t>(
                                   cores - 1, addressSpace.value_or(UINT64_MAX) / kSpaceForEach));
    if (threads < cores) {
        // Never destroyed, since lifting the limit would wake further threads.
        [[maybe_unused]] static const auto* const limit =
            new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads);
    }
    if (addressSpace) startWorkersNow(threads);
    return threads;
}

}  // namespace launchscope
