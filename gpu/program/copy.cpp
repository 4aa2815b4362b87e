#include "program/copy.h"

#include <cstring>

#include "program/access_tracker.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr uint64_t kMaxRowCount = uint64_t{1} << 24;

struct ResolvedOperand : CopyOperand {
    MemoryRecord* record = nullptr;  ///< Null for pageable memory.
    uint64_t spanBytes = 0;          ///< From the first byte to the last.
    IndexSet bytes;                  ///< Offsets in `record`.

    bool isOnDevice() const { return record != nullptr && record->allocation.kind != MemoryKind::Pinned; }
    bool isDeviceOnly() const { return record != nullptr && record->contents; }
    uint64_t getRowOffset(const Dim3& extent, uint64_t row) const {
        return row / extent.y * slicePitch + row % extent.y * pitch;
    }
};

ApiFailure makeCopyFailure(std::string message, std::string fix, const MemoryRecord* record = nullptr) {
    return {cudaErrorInvalidValue, std::move(message), std::move(fix), FindingKind::InvalidCopy,
            record != nullptr ? record->getName() : ""};
}

ResolvedOperand resolveOperand(Session& session, const CopyOperand& operand, const Dim3& extent,
                               std::string_view role) {
    if (operand.address == 0)
        throw makeCopyFailure(formatText("The {} of {} is a null pointer.", role, session.function),
                              "Allocate it first.");
    if (extent.y * extent.z > 1 && extent.x > operand.pitch)
        throw ApiFailure{cudaErrorInvalidPitchValue,
                         formatText("The width, {} bytes, exceeds the pitch of the {}, {} bytes.", extent.x,
                                    role, operand.pitch),
                         "Give both in bytes.", FindingKind::InvalidCopy};
    const uint64_t rowCount = multiplySaturating(extent.y, extent.z);
    if (rowCount > kMaxRowCount)
        throw InputError(formatText("A copy has more than {} rows.", formatGroupedInteger(kMaxRowCount)));
    constexpr uint64_t kMaxSize = uint64_t{1} << 39;
    if (std::max({extent.x, operand.pitch, operand.slicePitch}) > kMaxSize)
        throw makeCopyFailure(
            formatText("The size or the pitch of {} is larger than any memory.", session.function),
            "Check it for a negative or uninitialised value.");
    ResolvedOperand resolved{operand, session.memory.findRecord(operand.address)};
    resolved.spanBytes = resolved.getRowOffset(extent, rowCount - 1) + extent.x;
    if (resolved.record == nullptr) return resolved;

    const MemoryRecord& record = *resolved.record;
    if (record.freedAt) {
        throw ApiFailure{cudaErrorInvalidValue,
                         formatText("The {} of {} is {}, which was freed on {}.", role, session.function,
                                    record.getName(), session.source.formatLine(*record.freedAt)),
                         "Free it after its last use.", FindingKind::UseAfterFree, record.getName()};
    }
    const uint64_t offset = operand.address - record.address;
    if (offset > record.bytes || resolved.spanBytes > record.bytes - offset) {
        throw makeCopyFailure(formatText("{} accesses {} at offset {} of its {} {}, which has {}.",
                                         session.function, formatCount(resolved.spanBytes, "byte"),
                                         formatGroupedInteger(static_cast<int64_t>(offset)), role,
                                         record.getName(), formatCount(record.bytes, "byte")),
                              record.location.line == 0
                                  ? "Check the size."
                                  : formatText("Check the size here and on {}. Both are in bytes.",
                                               session.source.formatLine(record.location)),
                              &record);
    }
    for (uint64_t row = 0; row < rowCount; ++row) {
        const uint64_t begin = offset + resolved.getRowOffset(extent, row);
        resolved.bytes.append({begin, begin + extent.x});
    }
    return resolved;
}

std::string describeOperand(const ResolvedOperand& operand) {
    if (operand.record == nullptr) return "host memory";
    return formatText("{} on the {}", operand.record->getName(), operand.isOnDevice() ? "device" : "host");
}

/// CUDA rejects pageable memory where the direction names the device, and otherwise ignores the direction.
void checkDirection(Session& session, const ResolvedOperand& destination, const ResolvedOperand& source,
                    int direction) {
    constexpr std::array kDirectionNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    if (direction == cudaMemcpyDefault) return;
    if (direction < 0 || direction > cudaMemcpyDefault)
        throw ApiFailure{cudaErrorInvalidMemcpyDirection, formatText("{} is not a direction.", direction),
                         "Check the order of the arguments.", FindingKind::InvalidCopy};
    const bool namesDeviceDestination = (direction & cudaMemcpyHostToDevice) != 0;
    const bool namesDeviceSource = (direction & cudaMemcpyDeviceToHost) != 0;
    const bool isRejected = (namesDeviceDestination && destination.record == nullptr) ||
                            (namesDeviceSource && source.record == nullptr);
    const bool isMisnamed = (!namesDeviceDestination && destination.isDeviceOnly()) ||
                            (!namesDeviceSource && source.isDeviceOnly());
    if (!isRejected && !isMisnamed) return;
    const int actual = (destination.isOnDevice() ? cudaMemcpyHostToDevice : 0) |
                       (source.isOnDevice() ? cudaMemcpyDeviceToHost : 0);
    const bool isReversed =
        namesDeviceDestination != namesDeviceSource && actual == (direction ^ cudaMemcpyDeviceToDevice);
    const MemoryRecord* record = destination.isOnDevice() ? destination.record : source.record;
    // A buffer that holds results is meant to be the source, and any other to be the destination.
    const bool areSwapped = isReversed && record->produced.empty() == source.isOnDevice();
    std::string message =
        formatText("{}{} says {}, but its destination is {} and its source is {}.",
                   areSwapped ? "The source and the destination are swapped: " : "", session.function,
                   kDirectionNames[direction], describeOperand(destination), describeOperand(source));
    std::string fix = areSwapped ? "Put the destination first, and the source second."
                      : actual == cudaMemcpyHostToHost
                          ? "Pass a pointer from cudaMalloc for the device's side."
                          : formatText("Use {}.", kDirectionNames[actual]);
    if (isRejected) throw makeCopyFailure(std::move(message), std::move(fix), record);
    session.addFinding(FindingKind::InvalidCopy, areSwapped ? Severity::Error : Severity::Note,
                       message + " CUDA follows the pointers.", std::move(fix), record->getName());
}

/// Returns how many bytes of pageable memory are within the program's array, and reports the rest.
uint64_t checkHostBounds(Session& session, const ResolvedOperand& operand, std::string_view verb) {
    if (operand.record != nullptr) return operand.spanBytes;
    const runtime::HostRange range = session.host.inspectRange(operand.address, operand.spanBytes);
    if (range.validBytes == operand.spanBytes) return operand.spanBytes;
    const uint64_t offset = operand.address - range.objectAddress;
    const bool isFreed = range.validBytes == 0 && offset < range.objectBytes;
    session.addFinding(isFreed ? FindingKind::UseAfterFree : FindingKind::HostOverrun, Severity::Error,
                       isFreed ? formatText("{} {} host memory that was freed.", session.function, verb)
                               : formatText("{} {} {} of a host array that has only {} from that pointer on.",
                                            session.function, verb, formatCount(operand.spanBytes, "byte"),
                                            formatCount(range.validBytes, "byte")),
                       isFreed ? "Free it after its last use."
                               : "Check the size and the offset, and that the pointer is to the data and not "
                                 "to another pointer.");
    return range.validBytes;
}

void moveRows(Session& session, const ResolvedOperand& destination, const ResolvedOperand& source,
              const Dim3& extent) {
    const uint64_t readableBytes = checkHostBounds(session, source, "reads");
    const uint64_t writableBytes = checkHostBounds(session, destination, "writes");
    DeviceMemory& device = session.memory.getDeviceMemory();
    std::byte* const target = destination.isDeviceOnly()
                                  ? device.getWritableBytes(*destination.record->contents).data() +
                                        (destination.address - destination.record->address)
                                  : nullptr;
    const std::byte* const origin =
        source.isDeviceOnly()
            ? session.memory.readContents(*source.record)->data() + (source.address - source.record->address)
            : nullptr;
    std::vector<std::byte> staging;
    for (uint64_t row = 0; row < extent.y * extent.z; ++row) {
        const uint64_t from = source.getRowOffset(extent, row);
        const uint64_t to = destination.getRowOffset(extent, row);
        if (from >= readableBytes || to >= writableBytes) break;
        const uint64_t count = std::min({extent.x, readableBytes - from, writableBytes - to});
        if (target != nullptr && origin != nullptr) {
            std::memmove(target + to, origin + from, count);
        } else if (target != nullptr) {
            session.host.readBytes(source.address + from, {target + to, count});
        } else if (origin != nullptr) {
            session.host.writeBytes(destination.address + to, {origin + from, count});
        } else {
            staging.resize(count);
            session.host.readBytes(source.address + from, staging);
            session.host.writeBytes(destination.address + to, staging);
        }
    }
}

/// Returns the destination's bytes that come from the bytes in `set` of the source.
IndexSet mapToDestination(const IndexSet& set, const ResolvedOperand& destination,
                          const ResolvedOperand& source) {
    const IndexSet copied = computeIntersection(source.bytes, set);
    if (copied.empty()) return {};
    if (source.bytes.ranges().size() != 1 || destination.bytes.ranges().size() != 1) return destination.bytes;
    const uint64_t shift = destination.bytes.ranges()[0].begin - source.bytes.ranges()[0].begin;
    IndexSet shifted;
    for (const IndexRange& range : copied.ranges()) shifted.append({range.begin + shift, range.end + shift});
    return shifted;
}

void updateHistory(Session& session, const ResolvedOperand& destination, const ResolvedOperand& source) {
    const auto call = static_cast<uint32_t>(session.run.calls.size() - 1);
    if (source.isOnDevice()) source.record->consumed = computeUnion(source.record->consumed, source.bytes);
    if (source.isOnDevice() && !destination.isDeviceOnly()) {
        checkDeliveredBytes(session, *source.record, source.bytes);
        source.record->lastDownloadCall = call;
    }
    if (!destination.isDeviceOnly()) return;
    MemoryRecord& record = *destination.record;
    record.lastFillCall = call;
    if (!source.isDeviceOnly()) {
        record.initialized = computeUnion(record.initialized, destination.bytes);
        record.uploaded = computeUnion(record.uploaded, destination.bytes);
        return;
    }
    record.initialized =
        computeUnion(record.initialized, mapToDestination(source.record->initialized, destination, source));
    record.produced =
        computeUnion(record.produced, mapToDestination(source.record->produced, destination, source));
    record.uninitializedSources.insert(source.record->uninitializedSources.begin(),
                                       source.record->uninitializedSources.end());
}

/// Adds the call, orders it after its predecessors, and returns its stream.
uint32_t scheduleTransfer(Session& session, const CopyRequest& request, CallKind kind,
                          const ResolvedOperand& destination, const ResolvedOperand& source) {
    const uint32_t stream = session.resolveStream(session.function.ends_with("Async") ? request.stream : 0);
    const model::Costs& costs = session.profile.costs;
    const auto bytes = static_cast<double>(request.extent.volume());
    const bool isPageable =
        kind != CallKind::Memset && (destination.record == nullptr || source.record == nullptr);
    const double durationUs =
        kind == CallKind::Upload
            ? costs.uploadSetUp + bytes / (isPageable ? costs.stagingRate : costs.uploadRate)
        : kind == CallKind::Download
            ? costs.downloadSetUp + bytes / (isPageable ? costs.stagingRate : costs.downloadRate)
            : costs.kernelSetUp + (kind == CallKind::Copy ? 2 : 1) * bytes / costs.memoryRate;
    const auto call = static_cast<uint32_t>(session.run.calls.size());
    const Timestamp predecessors = session.order.getPredecessors(stream);
    const StreamOrder::Scheduled scheduled = session.order.schedule(stream, kind, durationUs);
    session
        .addCall(kind, stream, kind == CallKind::Download ? source.record : destination.record,
                 request.extent.volume())
        .device = scheduled.interval;
    if (source.record != nullptr)
        trackAccess(session, *source.record, predecessors,
                    {scheduled.id, call, AccessKind::Read, source.bytes});
    if (destination.record != nullptr)
        trackAccess(session, *destination.record, predecessors,
                    {scheduled.id, call, AccessKind::Write, destination.bytes});
    // The host copies pageable memory to a staging buffer itself.
    if (isPageable && kind == CallKind::Upload) session.order.advanceHost(bytes / costs.stagingRate);
    return stream;
}

}  // namespace

void copyMemory(Session& session, const CopyRequest& request) {
    if (request.extent.volume() == 0) return;
    const ResolvedOperand destination =
        resolveOperand(session, request.destination, request.extent, "destination");
    const ResolvedOperand source = resolveOperand(session, request.source, request.extent, "source");
    checkDirection(session, destination, source, request.direction);
    const CallKind kind = destination.isOnDevice() == source.isOnDevice() ? CallKind::Copy
                          : destination.isOnDevice()                      ? CallKind::Upload
                                                                          : CallKind::Download;
    const uint32_t stream = scheduleTransfer(session, request, kind, destination, source);

    const bool isAsync = session.function.ends_with("Async");
    if (isAsync && stream != 0 && kind != CallKind::Copy &&
        (destination.record == nullptr || source.record == nullptr)) {
        const SourceLine cause = session.source.findArgumentAssignment(session.location, session.function,
                                                                       kind == CallKind::Download ? 0 : 1);
        session.findings.addFinding(makeHostFinding(
            FindingKind::PageableCopy, Severity::Note, cause,
            formatText(
                "The host memory of {} is pageable, so {} blocks the host and does not overlap other work.",
                session.source.formatLine(cause), session.function),
            "Allocate it with cudaMallocHost."));
    }
    const bool isWithinDevice = destination.isDeviceOnly() && source.isDeviceOnly();
    if (isAsync ? destination.record == nullptr : !isWithinDevice)
        session.synchronize(session.order.getPredecessors(stream));
    moveRows(session, destination, source, request.extent);
    updateHistory(session, destination, source);
}

void setMemory(Session& session, const CopyRequest& request, std::byte value) {
    if (request.extent.volume() == 0) return;
    const ResolvedOperand destination =
        resolveOperand(session, request.destination, request.extent, "destination");
    if (destination.record == nullptr)
        throw makeCopyFailure(formatText("{} gets a host pointer.", session.function),
                              "Pass a pointer from cudaMalloc, without &, or use memset.");
    MemoryRecord& record = *destination.record;
    const uint32_t stream = scheduleTransfer(session, request, CallKind::Memset, destination, {});
    if (!record.contents && !session.function.ends_with("Async"))
        session.synchronize(session.order.getPredecessors(stream));
    for (const IndexRange& range : destination.bytes.ranges()) {
        if (record.contents) {
            std::ranges::fill(session.memory.getDeviceMemory()
                                  .getWritableBytes(*record.contents)
                                  .subspan(range.begin, range.size()),
                              value);
        } else {
            session.host.writeBytes(record.address + range.begin, std::vector(range.size(), value));
        }
    }
    record.initialized = computeUnion(record.initialized, destination.bytes);
    record.lastFillCall = session.run.calls.size() - 1;
}

}  // namespace launchscope::program
