// Streams, events and synchronization.

#include "program/api_table.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr size_t kMaxLiveStreamCount = 4096;

void createStreamWithFlags(Session& session, Address result, unsigned flags) {
    if (session.order.getStreamCount() > kMaxLiveStreamCount)
        throw InputError(
            formatText("The program has more than {} streams.", formatGroupedInteger(kMaxLiveStreamCount)));
    session.storeResult(
        result, session.order.createStream((flags & cudaStreamNonBlocking) == 0) + kStreamHandleOffset);
}

void createBlockingStream(Session& session, Address result) {
    createStreamWithFlags(session, result, cudaStreamDefault);
}

void destroyStream(Session& session, uint64_t handle) {
    if (handle <= kStreamHandleOffset)
        throw ApiFailure{cudaErrorInvalidResourceHandle, "The default stream cannot be destroyed."};
    session.order.destroyStream(session.resolveStream(handle));
}

void getStreamFlags(Session& session, uint64_t handle, Address result) {
    session.storeResult<unsigned>(result, session.order.isBlocking(session.resolveStream(handle))
                                              ? cudaStreamDefault
                                              : cudaStreamNonBlocking);
}

void getCaptureStatus(Session& session, uint64_t /*stream*/, Address result) {
    session.storeResult(result, cudaStreamCaptureStatusNone);
}

void synchronizeDevice(Session& session) {
    session.addCall(CallKind::Synchronize);
    session.synchronize(session.order.getDevice());
}

void synchronizeStream(Session& session, uint64_t handle) {
    const uint32_t stream = session.resolveStream(handle);
    session.addCall(CallKind::Synchronize, stream);
    session.synchronize(session.order.getPredecessors(stream));
}

/// Succeeds once the modelled time has passed `timestamp`. Each query advances that time, so that polling
/// ends soon.
cudaError_t queryTimestamp(Session& session, const Timestamp& timestamp) {
    const double remainingUs = timestamp.timeUs - session.order.getHost().timeUs;
    if (remainingUs <= 0) {
        session.synchronize(timestamp);
        return cudaSuccess;
    }
    session.order.advanceHost(std::max(remainingUs / 8, session.profile.costs.copyCall));
    return cudaErrorNotReady;
}

cudaError_t queryStream(Session& session, uint64_t handle) {
    return queryTimestamp(session, session.order.getPredecessors(session.resolveStream(handle)));
}

void enqueueCallback(Session& session, uint64_t handle) {
    const uint32_t stream = session.resolveStream(handle);
    session.addCall(CallKind::Callback, stream).device =
        session.order.schedule(stream, CallKind::Callback, 0).interval;
    // The callback may access what its predecessors use, although the host has not waited for them.
    for (MemoryRecord* record : session.recordsWithOutstandingAccesses) record->isWatchSuspended = true;
}

void createEventWithFlags(Session& session, Address result, unsigned flags) {
    session.storeResult(result, session.nextEventHandle);
    session.events[session.nextEventHandle++].hasTiming = (flags & cudaEventDisableTiming) == 0;
}

void createTimingEvent(Session& session, Address result) {
    createEventWithFlags(session, result, cudaEventDefault);
}

EventRecord& requireEvent(Session& session, uint64_t handle) {
    const auto found = session.events.find(handle);
    if (found == session.events.end())
        throw ApiFailure{cudaErrorInvalidResourceHandle, "The event was never created, or was destroyed.",
                         "Call cudaEventCreate first."};
    return found->second;
}

void destroyEvent(Session& session, uint64_t handle) {
    requireEvent(session, handle);
    session.events.erase(handle);
}

void recordEvent(Session& session, uint64_t handle, uint64_t streamHandle) {
    EventRecord& event = requireEvent(session, handle);
    const uint32_t stream = session.resolveStream(streamHandle);
    session.addCall(CallKind::EventRecord, stream).device =
        session.order.schedule(stream, CallKind::EventRecord, 0).interval;
    event.timestamp = session.order.getPredecessors(stream);
}

void synchronizeEvent(Session& session, uint64_t handle) {
    const EventRecord& event = requireEvent(session, handle);
    session.addCall(CallKind::Synchronize);
    if (event.timestamp) session.synchronize(*event.timestamp);
}

cudaError_t queryEvent(Session& session, uint64_t handle) {
    const EventRecord& event = requireEvent(session, handle);
    return event.timestamp ? queryTimestamp(session, *event.timestamp) : cudaSuccess;
}

void waitForEvent(Session& session, uint64_t streamHandle, uint64_t handle) {
    const EventRecord& event = requireEvent(session, handle);
    const uint32_t stream = session.resolveStream(streamHandle);
    session.addCall(CallKind::StreamWait, stream);
    if (event.timestamp) session.order.waitInStream(stream, *event.timestamp);
}

cudaError_t getElapsedTime(Session& session, Address result, uint64_t startHandle, uint64_t endHandle) {
    const EventRecord& start = requireEvent(session, startHandle);
    const EventRecord& end = requireEvent(session, endHandle);
    if (!start.timestamp || !end.timestamp)
        throw ApiFailure{cudaErrorInvalidResourceHandle, "One of the events was never recorded.",
                         "Call cudaEventRecord for both."};
    if (!start.hasTiming || !end.hasTiming)
        throw ApiFailure{cudaErrorInvalidResourceHandle,
                         "One of the events was created with cudaEventDisableTiming."};
    session.hasReadTimer = true;
    const auto isTimed = [&](const OutstandingLaunch& launch) {
        return end.timestamp->includes(launch.operation);
    };
    if (std::ranges::any_of(session.outstandingLaunches, isTimed)) {
        session.addFinding(FindingKind::Timer, Severity::Warning,
                           "cudaEventElapsedTime is called before the host has waited for the second event, "
                           "so it may fail with cudaErrorNotReady.",
                           "Call cudaEventSynchronize first.");
        if (end.timestamp->timeUs > session.order.getHost().timeUs) return cudaErrorNotReady;
    }
    session.storeResult(result, static_cast<float>((end.timestamp->timeUs - start.timestamp->timeUs) / 1000));
    return cudaSuccess;
}

}  // namespace

void addStreamApi(ApiTable& table) {
    table.add("cudaStreamCreate", createBlockingStream);
    table.add("cudaStreamCreateWithFlags cudaStreamCreateWithPriority", createStreamWithFlags);
    table.add("cudaStreamDestroy", destroyStream);
    table.add("cudaStreamGetFlags", getStreamFlags);
    table.add("cudaStreamIsCapturing", getCaptureStatus);
    table.add("cudaDeviceSynchronize", synchronizeDevice);
    table.add("cudaStreamSynchronize", synchronizeStream);
    table.add("cudaStreamQuery", queryStream);
    table.add("cudaLaunchHostFunc cudaStreamAddCallback", enqueueCallback);
    table.add("cudaEventCreate", createTimingEvent);
    table.add("cudaEventCreateWithFlags", createEventWithFlags);
    table.add("cudaEventDestroy", destroyEvent);
    table.add("cudaEventRecord cudaEventRecordWithFlags", recordEvent);
    table.add("cudaEventSynchronize", synchronizeEvent);
    table.add("cudaEventQuery", queryEvent);
    table.add("cudaStreamWaitEvent", waitForEvent);
    table.add("cudaEventElapsedTime", getElapsedTime);
}

}  // namespace launchscope::program
