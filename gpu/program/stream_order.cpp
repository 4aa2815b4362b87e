#include "program/stream_order.h"

#include <algorithm>

namespace launchscope::program {

bool Timestamp::includes(OperationId operation) const {
    return operation.position <= (operation.stream < positions.size() ? positions[operation.stream] : 0);
}

bool Timestamp::includes(const Timestamp& other) const {
    for (uint32_t stream = 0; stream < other.positions.size(); ++stream) {
        if (!includes(OperationId{stream, other.positions[stream]})) return false;
    }
    return true;
}

void Timestamp::join(const Timestamp& other) {
    positions.resize(std::max(positions.size(), other.positions.size()));
    for (size_t i = 0; i < other.positions.size(); ++i)
        positions[i] = std::max(positions[i], other.positions[i]);
    timeUs = std::max(timeUs, other.timeUs);
}

uint32_t StreamOrder::createStream(bool isBlocking) {
    streams_[nextStream_].isBlocking = isBlocking;
    return nextStream_++;
}

void StreamOrder::destroyStream(uint32_t stream) {
    streams_.erase(stream);
}

Timestamp StreamOrder::getPredecessors(uint32_t stream) const {
    Timestamp predecessors = streams_.at(stream).last;
    predecessors.join(host_);
    if (stream == 0) predecessors.join(blockingStreams_);
    if (isBlocking(stream)) predecessors.join(streams_.at(0).last);
    return predecessors;
}

StreamOrder::Scheduled StreamOrder::schedule(uint32_t stream, CallKind kind, double durationUs,
                                             double engineFraction) {
    advanceHost(kind == CallKind::Launch ? costs_.launchCall : costs_.copyCall);
    Timestamp timestamp = getPredecessors(stream);
    double& engineEndUs = engineEndUs_[kind == CallKind::Upload ? 0 : kind == CallKind::Download ? 1 : 2];
    const double beginUs = std::max(timestamp.timeUs + costs_.submission, engineEndUs);
    engineEndUs = beginUs + durationUs * engineFraction;
    timestamp.timeUs = beginUs + durationUs;
    timestamp.positions.resize(std::max<size_t>(timestamp.positions.size(), stream + 1));
    const OperationId id{stream, ++timestamp.positions[stream]};
    device_.join(timestamp);
    if (isBlocking(stream)) blockingStreams_.join(timestamp);
    streams_.at(stream).last = std::move(timestamp);
    return {id, {beginUs, beginUs + durationUs}};
}

void StreamOrder::waitOnHost(const Timestamp& timestamp) {
    if (timestamp.timeUs > host_.timeUs) advanceHost(timestamp.timeUs - host_.timeUs + costs_.wake);
    host_.join(timestamp);
}

void StreamOrder::beginCall(double hostCodeUs) {
    host_.timeUs = std::max(host_.timeUs, hostCodeUs + totalCallUs_);
}

void StreamOrder::advanceHost(double durationUs) {
    host_.timeUs += durationUs;
    totalCallUs_ += durationUs;
}

}  // namespace launchscope::program
