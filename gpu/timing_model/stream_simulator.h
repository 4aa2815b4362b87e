#pragma once

#include <array>
#include <deque>
#include <optional>
#include <queue>
#include <vector>

#include "data/stream_timeline.h"
#include "timing_model/profile.h"

namespace launchscope::model {

/// Simulates streams on a device's upload, compute and download engines. Each engine runs the operation that
/// has been ready longest, and concurrent copies slow each other. Times are in microseconds.
class StreamSimulator {
public:
    struct Task {
        OperationKind kind = OperationKind::Kernel;
        uint32_t stream = 0;
        double submitTime = 0;  ///< When the device receives it.
        double exclusive = 0;   ///< How long it occupies its engine.
        double shared = 0;      ///< How long it continues after releasing the engine.
        Interval interval;
    };

    StreamSimulator(const Profile& profile, uint32_t streams) : profile_(profile), streams_(streams) {}

    /// `task.submitTime` must not precede the end of a task that was passed to waitFor.
    void submit(const Task& task);

    /// Simulates until the task with this submission index ends, and returns its end time.
    double waitFor(size_t task);

    const Task& getTask(size_t index) const { return tasks_[index]; }

private:
    using Ready = std::pair<double, size_t>;
    struct Engine {
        std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready;
        std::optional<size_t> running;
        double remainingTime = 0;
    };
    struct Stream {
        std::deque<size_t> pending;
        std::optional<size_t> last;
    };

    size_t getEngineIndex(OperationKind kind) const;
    double getSlowdown(size_t engine) const;
    void enqueueNext(const Stream& stream);
    void advance();

    const Profile& profile_;
    std::vector<Task> tasks_;
    std::vector<Stream> streams_;
    std::array<Engine, 3> engines_;
    double now_ = 0;
};

}  // namespace launchscope::model
