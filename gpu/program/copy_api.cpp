// The forms of cudaMemcpy and cudaMemset.

#include "program/copy.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::program {

namespace {

void copyLinear(Session& session, Address destination, Address source, uint64_t bytes, int direction,
                uint64_t stream) {
    copyMemory(session, {{destination}, {source}, Dim3{bytes}, direction, stream});
}

void copy2d(Session& session, Address destination, uint64_t destinationPitch, Address source,
            uint64_t sourcePitch, uint64_t width, uint64_t height, int direction, uint64_t stream) {
    copyMemory(session,
               {{destination, destinationPitch}, {source, sourcePitch}, {width, height}, direction, stream});
}

CopyOperand makeVolumeOperand(const cudaPitchedPtr& volume, const cudaPos& position) {
    const uint64_t slicePitch = volume.pitch * volume.ysize;
    return {reinterpret_cast<Address>(volume.ptr) + position.z * slicePitch + position.y * volume.pitch +
                position.x,
            volume.pitch, slicePitch};
}

void copy3d(Session& session, Address parametersAddress, uint64_t stream) {
    const auto parameters = session.host.readValue<cudaMemcpy3DParms>(parametersAddress);
    if (parameters.srcArray != nullptr || parameters.dstArray != nullptr)
        throw InputError("CUDA arrays are not supported.");
    copyMemory(session, {makeVolumeOperand(parameters.dstPtr, parameters.dstPos),
                         makeVolumeOperand(parameters.srcPtr, parameters.srcPos),
                         {parameters.extent.width, parameters.extent.height, parameters.extent.depth},
                         parameters.kind,
                         stream});
}

const MemoryRecord& requireSymbol(Session& session, Address symbol) {
    if (const MemoryRecord* record = session.modules.findSymbol(symbol)) return *record;
    throw ApiFailure{
        cudaErrorInvalidSymbol,
        formatText("The symbol of {} is not a __device__ or __constant__ variable.", session.function),
        "Pass the variable itself, without & and without quotes.", FindingKind::InvalidCopy};
}

template <bool IsToSymbol>
void copySymbol(Session& session, Address destination, Address source, uint64_t bytes, uint64_t offset,
                int direction, uint64_t stream) {
    Address& symbol = IsToSymbol ? destination : source;
    symbol = requireSymbol(session, symbol).address + offset;
    if (direction == cudaMemcpyHostToHost ||
        direction == (IsToSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        throw ApiFailure{cudaErrorInvalidMemcpyDirection,
                         formatText("The direction of {} names the host for the symbol.", session.function),
                         "Leave the direction out.", FindingKind::InvalidCopy};
    copyLinear(session, destination, source, bytes, direction, stream);
}

void getSymbolAddress(Session& session, Address result, Address symbol) {
    session.storeResult(result, requireSymbol(session, symbol).address);
}

void getSymbolSize(Session& session, Address result, Address symbol) {
    session.storeResult(result, requireSymbol(session, symbol).bytes);
}

void setLinear(Session& session, Address destination, std::byte value, uint64_t bytes, uint64_t stream) {
    setMemory(session, {.destination = {destination}, .extent = Dim3{bytes}, .stream = stream}, value);
}

void set2d(Session& session, Address destination, uint64_t pitch, std::byte value, uint64_t width,
           uint64_t height, uint64_t stream) {
    setMemory(session, {.destination = {destination, pitch}, .extent = {width, height}, .stream = stream},
              value);
}

}  // namespace

void addCopyApi(ApiTable& table) {
    table.add("cudaMemcpy cudaMemcpyAsync", copyLinear);
    table.add("cudaMemcpy2D cudaMemcpy2DAsync", copy2d);
    table.add("cudaMemcpy3D cudaMemcpy3DAsync", copy3d);
    table.add("cudaMemcpyToSymbol cudaMemcpyToSymbolAsync", copySymbol<true>);
    table.add("cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync", copySymbol<false>);
    table.add("cudaGetSymbolAddress", getSymbolAddress);
    table.add("cudaGetSymbolSize", getSymbolSize);
    table.add("cudaMemset cudaMemsetAsync", setLinear);
    table.add("cudaMemset2D cudaMemset2DAsync", set2d);
}

}  // namespace launchscope::program
