// The registration, attributes and launches of kernels.

#include "data/run_limits.h"
#include "metrics/occupancy.h"
#include "program/api_table.h"
#include "program/launch.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

uint64_t registerFatBinary(Session& session, Address wrapper) {
    return session.modules.registerModule(wrapper);
}

void registerFunction(Session& session, uint64_t module, Address hostFunction, Address /*deviceFunction*/,
                      Address name) {
    session.modules.registerKernel(module, hostFunction, session.host.readText(name));
}

void registerVariable(Session& session, uint64_t module, Address hostVariable, Address /*deviceAddress*/,
                      Address name) {
    session.modules.registerVariable(module, hostVariable, session.host.readText(name));
}

void registerManagedVariable(Session& session, uint64_t module, Address pointer, Address /*deviceAddress*/,
                             Address name) {
    session.host.writeValue(
        pointer, session.modules.registerManagedVariable(module, session.host.readText(name)).address);
}

bool initializeModule(Session& /*session*/) {
    return true;
}

KernelRecord& requireKernel(Session& session, Address function) {
    if (KernelRecord* kernel = session.modules.loadKernel(function)) return *kernel;
    throw ApiFailure{cudaErrorInvalidDeviceFunction, "The function is not a __global__ function."};
}

void launchWithArguments(Session& session, Address function, const LaunchConfiguration& configuration,
                         Address argumentTable) {
    KernelRecord& kernel = requireKernel(session, function);
    std::vector<Address> addresses(kernel.kernel->parameters.size());
    if (!addresses.empty())
        session.host.readBytes(argumentTable, std::as_writable_bytes(std::span(addresses)));
    std::vector<ValueArgument> arguments;
    for (const ptx::Parameter& parameter : kernel.kernel->parameters) arguments.emplace_back(parameter.bytes);
    session.host.readScattered(addresses, arguments);
    launchKernel(session, kernel, configuration, arguments);
}

/// A dim3 takes two registers.
void launchFromRegisters(Session& session, Address function, uint64_t gridXy, uint32_t gridZ,
                         uint64_t blockXy, uint32_t blockZ, Address argumentTable, uint64_t sharedBytes,
                         uint64_t stream) {
    const auto unpack = [](uint64_t xy, uint32_t z) { return Dim3{xy & UINT32_MAX, xy >> 32, z}; };
    launchWithArguments(session, function,
                        {unpack(gridXy, gridZ), unpack(blockXy, blockZ), sharedBytes, stream}, argumentTable);
}

void launchFromConfiguration(Session& session, Address configurationAddress, Address function,
                             Address argumentTable) {
    const auto configuration = session.host.readValue<cudaLaunchConfig_t>(configurationAddress);
    for (unsigned i = 0; i < configuration.numAttrs; ++i) {
        const auto attribute = session.host.readValue<int>(reinterpret_cast<Address>(configuration.attrs) +
                                                           i * sizeof(cudaLaunchAttribute));
        if (attribute == cudaLaunchAttributeCooperative || attribute == cudaLaunchAttributeClusterDimension)
            throw InputError("Cooperative launches and clusters are not supported.");
    }
    const auto widen = [](const dim3& size) { return Dim3{size.x, size.y, size.z}; };
    launchWithArguments(session, function,
                        {widen(configuration.gridDim), widen(configuration.blockDim),
                         configuration.dynamicSmemBytes, reinterpret_cast<uint64_t>(configuration.stream)},
                        argumentTable);
}

KernelResources requireResources(Session& session, KernelRecord& kernel) {
    if (const std::optional<KernelResources>& resources = getKernelResources(session, kernel))
        return *resources;
    throw InputError(formatText("{} cannot be assembled for compute capability {}.", kernel.name,
                                formatArchitecture(session.device.architecture())));
}

void getFunctionAttributes(Session& session, Address result, Address function) {
    constexpr int kPtxArchitecture = 75;
    KernelRecord& kernel = requireKernel(session, function);
    const KernelResources resources = requireResources(session, kernel);
    const LaunchLimits& limits = session.device.limits;
    uint64_t maxThreadCount =
        kernel.kernel->maxBlock ? kernel.kernel->maxBlock->volume() : limits.threadsPerBlock;
    while (maxThreadCount > kWarpSize &&
           computeOccupancy(session.device.architecture(), maxThreadCount, {.registers = resources.registers})
                   .blocks == 0)
        maxThreadCount -= kWarpSize;
    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = resources.sharedBytes;
    attributes.numRegs = resources.registers;
    attributes.maxThreadsPerBlock = static_cast<int>(maxThreadCount);
    attributes.ptxVersion = kPtxArchitecture;
    attributes.binaryVersion = session.device.architecture();
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(
        kernel.sharedMemoryOptIn.value_or(limits.sharedBytesPerBlock - resources.sharedBytes));
    attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    session.storeResult(result, attributes);
}

void setFunctionAttribute(Session& session, Address function, int attribute, int value) {
    KernelRecord& kernel = requireKernel(session, function);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const uint64_t maxBytes =
        session.device.limits.optInSharedBytesPerBlock - kernel.kernel->getStaticSharedBytes();
    if (value < 0 || std::cmp_greater(value, maxBytes))
        throw ApiFailure{cudaErrorInvalidValue,
                         formatText("The device allows {} of dynamic shared memory, not {}.",
                                    formatCount(maxBytes, "byte"), formatGroupedInteger(value))};
    kernel.sharedMemoryOptIn = value;
}

void getActiveBlockCount(Session& session, Address result, Address function, int threadCount,
                         uint64_t sharedBytes) {
    if (threadCount <= 0)
        throw ApiFailure{cudaErrorInvalidValue, formatText("The block size is {}.", threadCount)};
    const KernelResources resources = requireResources(session, requireKernel(session, function));
    const bool fits = std::cmp_less_equal(threadCount, session.device.limits.threadsPerBlock);
    session.storeResult(
        result,
        fits ? computeOccupancy(session.device.architecture(), threadCount, resources, sharedBytes).blocks
             : 0);
}

}  // namespace

void addKernelApi(ApiTable& table) {
    table.addWithoutContext("__cudaRegisterFatBinary", registerFatBinary);
    table.addWithoutContext("__cudaRegisterFunction", registerFunction);
    table.addWithoutContext("__cudaRegisterVar", registerVariable);
    table.addWithoutContext("__cudaRegisterManagedVar", registerManagedVariable);
    table.addWithoutContext("__cudaInitModule", initializeModule);
    table.addWithoutContext("__cudaRegisterFatBinaryEnd __cudaUnregisterFatBinary", acceptHint);
    table.add("__cudaLaunchKernel cudaLaunchKernel", launchFromRegisters);
    table.add("cudaLaunchKernelExC", launchFromConfiguration);
    table.add("cudaFuncGetAttributes", getFunctionAttributes);
    table.add("cudaFuncSetAttribute", setFunctionAttribute);
    table.add("cudaFuncSetCacheConfig cudaFuncSetSharedMemConfig", acceptHint);
    table.add(
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor "
        "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
        getActiveBlockCount);
}

}  // namespace launchscope::program
