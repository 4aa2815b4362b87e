#pragma once

#include <cstdint>
#include <cstring>
#include <stop_token>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "support/error.h"
#include "support/index_set.h"

namespace launchscope {

/// Calls `work` on all cores with ranges of at most `chunkSize` that cover [0, count). Throws Cancelled.
template <class Work>
void parallelForChunks(uint64_t count, uint64_t chunkSize, const std::stop_token& stop, const Work& work) {
    if (count <= chunkSize) {
        work(IndexRange{0, count});
        return;
    }
    tbb::parallel_for(uint64_t{0}, (count + chunkSize - 1) / chunkSize, [&](uint64_t chunk) {
        if (!stop.stop_requested())
            work(IndexRange{chunk * chunkSize, std::min(count, (chunk + 1) * chunkSize)});
    });
    throwIfStopped(stop);
}

/// Enough memory traffic to be worth waking another core for.
constexpr uint64_t kBytesPerChunk = uint64_t{1} << 19;

inline void copyInParallel(std::byte* to, const std::byte* from, uint64_t bytes) {
    parallelForChunks(bytes, kBytesPerChunk, {}, [&](IndexRange chunk) {
        std::memcpy(to + chunk.begin, from + chunk.begin, chunk.size());
    });
}

inline void zeroInParallel(std::byte* to, uint64_t bytes) {
    parallelForChunks(bytes, kBytesPerChunk, {},
                      [&](IndexRange chunk) { std::memset(to + chunk.begin, 0, chunk.size()); });
}

}  // namespace launchscope
