// Allocation and deallocation.

#include "data/names.h"
#include "program/api_table.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr uint64_t kPitchAlignment = 512;

MemoryRecord* allocateMemory(Session& session, MemoryKind kind, Address result, uint64_t bytes) {
    session.storeResult(result, Address{0});
    if (bytes == 0) return nullptr;
    const uint64_t freeBytes =
        session.device.memoryBytes - std::min(session.memory.getDeviceBytes(), session.device.memoryBytes);
    if (bytes > freeBytes) {
        throw ApiFailure{cudaErrorMemoryAllocation,
                         formatText("{} asks for {}, and the device has {} free.", session.function,
                                    formatBytes(bytes), formatBytes(freeBytes)),
                         "Check the size for a negative or uninitialised value."};
    }
    std::string name =
        session.source.findAllocationName({session.location, session.returnAddress}, session.function);
    if (name.empty()) name = formatText("buffer_{}", session.memory.getRecords().size());
    MemoryRecord& record = session.memory.allocate(kind, name, bytes, session.location);
    session.addCall(CallKind::Malloc, 0, &record, bytes);
    session.storeResult(result, record.address);
    return &record;
}

template <MemoryKind Kind>
void allocateLinear(Session& session, Address result, uint64_t bytes) {
    allocateMemory(session, Kind, result, bytes);
}

uint64_t allocateRows(Session& session, Address result, uint64_t widthBytes, uint64_t rowCount) {
    const uint64_t pitch = multiplySaturating(divideRoundingUp(widthBytes, kPitchAlignment), kPitchAlignment);
    if (MemoryRecord* record =
            allocateMemory(session, MemoryKind::Device, result, multiplySaturating(pitch, rowCount)))
        record->pitch = pitch;
    return pitch;
}

void allocatePitched(Session& session, Address result, Address pitchResult, uint64_t widthBytes,
                     uint64_t height) {
    session.storeResult(pitchResult, allocateRows(session, result, widthBytes, height));
}

/// The cudaExtent is passed on the stack.
uint64_t allocate3d(Session& session, const runtime::Call& call) {
    const Address result = call.arguments[0];
    const auto [width, height, depth] = std::tuple(call.arguments[6], call.arguments[7], call.arguments[8]);
    const uint64_t pitch = allocateRows(session, result, width, multiplySaturating(height, depth));
    session.storeResult(result + offsetof(cudaPitchedPtr, pitch), std::array{pitch, width, height});
    return cudaSuccess;
}

MemoryRecord& findRecordToFree(Session& session, Address pointer, bool isPinnedExpected) {
    const auto fail = [&](std::string message, std::string fix, std::string buffer = "") {
        return ApiFailure{cudaErrorInvalidValue, std::move(message), std::move(fix), FindingKind::InvalidFree,
                          std::move(buffer)};
    };
    MemoryRecord* record = session.memory.findRecord(pointer);
    if (record == nullptr || record->isRegistered || record->allocation.kind == MemoryKind::Variable)
        throw fail(formatText("{} gets a pointer that CUDA did not allocate.", session.function),
                   "Release host memory with free or delete.");
    const std::string& name = record->getName();
    if (record->freedAt)
        throw fail(
            formatText("{} was already freed on {}.", name, session.source.formatLine(*record->freedAt)),
            "Free each allocation once.", name);
    if (pointer != record->address)
        throw fail(formatText("The pointer is not the start of {}.", name),
                   "Pass the pointer that the allocation returned.", name);
    if ((record->allocation.kind == MemoryKind::Pinned) != isPinnedExpected) {
        throw fail(formatText("{} is {} memory, which {} does not free.", name,
                              getEnumName(record->allocation.kind), session.function),
                   isPinnedExpected ? "Use cudaFree." : "Use cudaFreeHost.", name);
    }
    return *record;
}

template <bool IsPinned>
void freeMemory(Session& session, Address pointer) {
    if (pointer == 0) return;
    MemoryRecord& record = findRecordToFree(session, pointer, IsPinned);
    session.addCall(CallKind::Free, 0, &record, record.bytes);
    session.synchronize(session.order.getDevice());
    session.memory.free(record, session.location);
}

void freeInStream(Session& session, Address pointer, uint64_t stream) {
    if (pointer == 0) return;
    MemoryRecord& record = findRecordToFree(session, pointer, false);
    session.addCall(CallKind::Free, session.resolveStream(stream), &record, record.bytes);
    session.memory.free(record, session.location);
}

void registerHostMemory(Session& session, Address pointer, uint64_t bytes) {
    if (pointer == 0 || bytes == 0)
        throw ApiFailure{cudaErrorInvalidValue, "The pointer is null, or the size is 0."};
    if (session.memory.findRecord(pointer) != nullptr)
        throw ApiFailure{cudaErrorHostMemoryAlreadyRegistered, "CUDA already manages that memory."};
    const std::string name =
        session.source.findAllocationName({session.location, session.returnAddress}, session.function);
    session.addCall(CallKind::Malloc, 0,
                    &session.memory.allocate(MemoryKind::Pinned, name.empty() ? "registered" : name, bytes,
                                             session.location, pointer),
                    bytes);
}

void unregisterHostMemory(Session& session, Address pointer) {
    MemoryRecord* record = session.memory.findRecord(pointer);
    if (record == nullptr || !record->isRegistered || record->address != pointer)
        throw ApiFailure{cudaErrorHostMemoryNotRegistered, "The pointer was not passed to cudaHostRegister."};
    session.addCall(CallKind::Free, 0, record, record->bytes);
    session.synchronize(session.order.getDevice());
    session.memory.free(*record, session.location);
}

void getMappedPointer(Session& session, Address result, Address pointer) {
    const MemoryRecord* record = session.memory.findRecord(pointer);
    if (record == nullptr || record->contents || record->freedAt)
        throw ApiFailure{cudaErrorInvalidValue, "The pointer is not to pinned memory.",
                         "Allocate it with cudaHostAlloc."};
    session.storeResult(result, pointer);
}

void getPointerAttributes(Session& session, Address result, Address pointer) {
    struct Attributes {
        cudaMemoryType type = cudaMemoryTypeUnregistered;
        int device = cudaInvalidDeviceId;
        Address devicePointer = 0;
        Address hostPointer = 0;
    } attributes{.hostPointer = pointer};
    const MemoryRecord* record = session.memory.findRecord(pointer);
    if (record != nullptr && !record->freedAt && pointer - record->address < record->bytes) {
        const cudaMemoryType hostType =
            record->allocation.kind == MemoryKind::Managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
        attributes = {record->contents ? cudaMemoryTypeDevice : hostType, 0, pointer,
                      record->contents ? 0 : pointer};
    }
    session.storeResult(result, attributes);
}

void getMemoryInformation(Session& session, Address freeResult, Address totalResult) {
    const uint64_t totalBytes = session.device.memoryBytes;
    if (freeResult != 0)
        session.storeResult(freeResult, totalBytes - std::min(session.memory.getDeviceBytes(), totalBytes));
    if (totalResult != 0) session.storeResult(totalResult, totalBytes);
}

void adviseManagedMemory(Session& session, Address pointer) {
    const MemoryRecord* record = session.memory.findRecord(pointer);
    if (record == nullptr || record->freedAt || record->allocation.kind != MemoryKind::Managed)
        throw ApiFailure{cudaErrorInvalidValue, "The pointer is not to managed memory.",
                         "Allocate it with cudaMallocManaged."};
}

void resetDevice(Session& session) {
    session.addCall(CallKind::Synchronize);
    try {
        session.synchronize(session.order.getDevice());
    } catch (const ApiFailure&) {
        session.stickyError = cudaSuccess;  // The error ends with its context.
    }
    for (MemoryRecord& record : session.memory.getRecords()) {
        if (!record.freedAt && record.location.line != 0) session.memory.free(record, session.location);
    }
}

}  // namespace

void addMemoryApi(ApiTable& table) {
    table.add("cudaMalloc cudaMallocAsync", allocateLinear<MemoryKind::Device>);
    table.add("cudaMallocHost cudaHostAlloc", allocateLinear<MemoryKind::Pinned>);
    table.add("cudaMallocManaged", allocateLinear<MemoryKind::Managed>);
    table.add("cudaMallocPitch", allocatePitched);
    table.addEntry("cudaMalloc3D", {allocate3d});
    table.add("cudaFree", freeMemory<false>);
    table.add("cudaFreeHost", freeMemory<true>);
    table.add("cudaFreeAsync", freeInStream);
    table.add("cudaHostRegister", registerHostMemory);
    table.add("cudaHostUnregister", unregisterHostMemory);
    table.add("cudaHostGetDevicePointer", getMappedPointer);
    table.add("cudaPointerGetAttributes", getPointerAttributes);
    table.add("cudaMemGetInfo", getMemoryInformation);
    table.add("cudaMemPrefetchAsync cudaMemAdvise", adviseManagedMemory);
    table.add("cudaStreamAttachMemAsync", acceptHint);
    table.addWithoutContext("cudaDeviceReset", resetDevice);
}

}  // namespace launchscope::program
