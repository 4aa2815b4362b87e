// Takes the place of TBB's header under the thread sanitizer, which cannot see how TBB's library hands work
// over. The same pieces run on threads that it can follow, so a race between two pieces is still reported.

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <vector>

#include <tbb/blocked_range.h>
#include <tbb/partitioner.h>
#include <tbb/task_arena.h>

namespace tbb {

template <class Index, class Work>
void parallel_for(Index begin, Index end, const Work& work, const simple_partitioner& = {}) {
    std::atomic<Index> next = begin;
    // Relaxed, so that taking a piece does not order it after another thread's.
    const auto takePieces = [&] {
        for (Index piece; (piece = next.fetch_add(1, std::memory_order_relaxed)) < end;) work(piece);
    };
    std::vector<std::future<void>> threads(std::min<Index>(end - begin, this_task_arena::max_concurrency()));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, takePieces);
    for (std::future<void>& thread : threads) thread.get();
}

template <class Index, class Work>
void parallel_for(const blocked_range<Index>& range, const Work& work, const static_partitioner&) {
    const std::array<Index, 3> edges{range.begin(), range.begin() + range.size() / 2, range.end()};
    parallel_for(0, 2, [&](int half) { work(blocked_range<Index>(edges[half], edges[half + 1])); });
}

}  // namespace tbb
