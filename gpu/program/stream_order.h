#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "data/program_run.h"
#include "timing_model/profile.h"

namespace launchscope::program {

/// Identifies an operation by its stream, and its position in that stream from 1.
struct OperationId {
    uint32_t stream = 0;
    uint32_t position = 0;
};

/// A point in the order of operations.
struct Timestamp {
    std::vector<uint32_t> positions;  ///< A vector clock: by stream, the last operation that happens before.
    double timeUs = 0;                ///< The modelled time at which all of those have finished.

    bool includes(OperationId operation) const;
    bool includes(const Timestamp& other) const;
    void join(const Timestamp& other);
};

/// The happens-before order of a program's operations, and their modelled times. The operations themselves
/// run in issue order, which would hide missing synchronization. All host threads share one timestamp.
class StreamOrder {
public:
    struct Scheduled {
        OperationId id;
        Interval interval;
    };

    explicit StreamOrder(const model::Costs& costs) : costs_(costs) {}

    /// A blocking stream synchronizes with the default stream, which is stream 0.
    uint32_t createStream(bool isBlocking);
    void destroyStream(uint32_t stream);
    bool hasStream(uint64_t stream) const { return stream <= UINT32_MAX && streams_.contains(stream); }
    bool isBlocking(uint32_t stream) const { return streams_.at(stream).isBlocking; }
    size_t getStreamCount() const { return streams_.size(); }

    /// Returns all that an operation issued to `stream` now would wait for.
    Timestamp getPredecessors(uint32_t stream) const;
    /// `engineFraction` is the part of `durationUs` for which no other operation of its kind can run.
    Scheduled schedule(uint32_t stream, CallKind kind, double durationUs, double engineFraction = 1);
    void waitInStream(uint32_t stream, const Timestamp& event) { streams_.at(stream).last.join(event); }

    const Timestamp& getHost() const { return host_; }
    /// Includes every operation so far.
    const Timestamp& getDevice() const { return device_; }
    void waitOnHost(const Timestamp& timestamp);
    /// `hostCodeUs` is the total time that the program has spent outside calls.
    void beginCall(double hostCodeUs);
    void advanceHost(double durationUs);
    double getTotalCallUs() const { return totalCallUs_; }

private:
    struct Stream {
        bool isBlocking = true;
        Timestamp last;
    };

    const model::Costs& costs_;
    std::map<uint32_t, Stream> streams_{{0, {}}};
    uint32_t nextStream_ = 1;
    Timestamp host_;
    Timestamp device_;
    Timestamp blockingStreams_;  ///< Includes every operation of every blocking stream.
    std::array<double, 3> engineEndUs_{};
    double totalCallUs_ = 0;
};

}  // namespace launchscope::program
