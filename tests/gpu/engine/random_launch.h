#pragma once

#include <array>
#include <random>
#include <string>

#include "data/launch_format.h"
#include "data/request.h"
#include "support/format.h"

namespace launchscope {

/// Seeded launches of the sample workloads, good and broken, without timing.
class RandomLaunches {
public:
    explicit RandomLaunches(uint32_t seed) : random_(seed) {}

    Request next(uint64_t maxElementCount) {
        constexpr std::array kWorkloads{"add",           "add-streams",     "add3",
                                        "add-one-block", "add-grid-stride", "add-tuned"};
        Request request{.workload = kWorkloads.at(drawUpTo(kWorkloads.size()) - 1),
                        .n = Dim3{drawUpTo(drawOneIn(3) ? 300 : maxElementCount)},
                        .timing = false};
        request.block = drawOneIn(4) ? Dim3{drawUpTo(40), drawUpTo(5), drawUpTo(3)}
                                     : Dim3{drawOneIn(2) ? 32 * drawUpTo(32) : drawUpTo(1100)};
        if (drawOneIn(2))
            request.grid = GridChoice{drawOneIn(4) ? Dim3{drawUpTo(9), drawUpTo(3), drawUpTo(2)}
                                                   : Dim3{drawUpTo(41) - 1}};
        if (drawOneIn(2)) request.streams = drawUpTo(8);
        if (drawOneIn(3)) request.segment = request.n->x / drawUpTo(20) + 1;
        return request;
    }

    /// Returns a value from 1 to `maximum`.
    uint64_t drawUpTo(uint64_t maximum) { return random_() % maximum + 1; }
    bool drawOneIn(uint64_t oneIn) { return drawUpTo(oneIn) == 1; }

private:
    std::mt19937_64 random_;
};

inline std::string describeLaunch(const std::string& workload, const Launch& launch) {
    return formatText("{} --n {} --block {} --grid {} --streams {} --segment {}", workload, launch.elements(),
                      formatSize(launch.block), formatSize(launch.grid), launch.streams, launch.segmentSize);
}

}  // namespace launchscope
