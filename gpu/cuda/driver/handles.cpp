#include "cuda/driver/handles.h"

namespace launchscope::cuda {
namespace {

bool canReuseAllocation(size_t allocatedBytes, size_t requestedBytes) {
    constexpr size_t kMaxWastedBytes = size_t{256} << 20;
    return allocatedBytes >= requestedBytes &&
           (allocatedBytes - requestedBytes < kMaxWastedBytes || allocatedBytes / 4 < requestedBytes);
}

}  // namespace

Context::Context(int index) {
    LAUNCHSCOPE_CU(cuDeviceGet, &device_, index);
    int mode = 0;
    LAUNCHSCOPE_CU(cuDeviceGetAttribute, &mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, device_);
    // The driver would only call this an unknown error.
    if (mode == CU_COMPUTEMODE_PROHIBITED)
        throw CudaError(CUDA_ERROR_UNKNOWN, "its compute mode is Prohibited");
    LAUNCHSCOPE_CU(cuDevicePrimaryCtxRetain, &handle_, device_);
    const CUresult result = getDriver().cuCtxSetCurrent(handle_);
    if (result != CUDA_SUCCESS) getDriver().cuDevicePrimaryCtxRelease(device_);
    checkCuda(result, "cuCtxSetCurrent");
}

Context::~Context() {
    getDriver().cuDevicePrimaryCtxRelease(device_);
}

Stream makeStream(CUstream_flags flags) {
    CUstream stream = nullptr;
    LAUNCHSCOPE_CU(cuStreamCreate, &stream, flags);
    return Stream(stream);
}

Event::Event() {
    CUevent event = nullptr;
    LAUNCHSCOPE_CU(cuEventCreate, &event, CU_EVENT_DEFAULT);
    handle_.reset(event);
}

bool Event::isComplete() const {
    const CUresult result = getDriver().cuEventQuery(handle_.get());
    if (result != CUDA_ERROR_NOT_READY) checkCuda(result, "cuEventQuery");
    return result == CUDA_SUCCESS;
}

double Event::getElapsedMsSince(const Event& earlier) const {
    wait();
    float ms = 0;
    LAUNCHSCOPE_CU(cuEventElapsedTime, &ms, earlier.handle_.get(), handle_.get());
    return ms;
}

void DeviceAllocation::resize(size_t bytes) {
    if (bytes == this->bytes()) return;
    data_.reset();
    CUdeviceptr address = 0;
    if (bytes != 0) LAUNCHSCOPE_CU(cuMemAlloc, &address, bytes);
    data_.reset(reinterpret_cast<std::byte*>(address));
    bytes_ = bytes;
}

bool DeviceAllocation::reserve(size_t bytes) {
    if (canReuseAllocation(this->bytes(), bytes)) return false;
    resize(bytes);
    return true;
}

void DeviceAllocation::zero(size_t offset, size_t bytes) const {
    if (bytes != 0) LAUNCHSCOPE_CU(cuMemsetD8Async, getAddress() + offset, 0, bytes, nullptr);
}

CUdeviceptr PinnedMemory::getDeviceAddress() const {
    CUdeviceptr address = 0;
    LAUNCHSCOPE_CU(cuMemHostGetDevicePointer, &address, data(), 0);
    return address;
}

bool PinnedMemory::reserve(size_t bytes) {
    if (canReuseAllocation(data_ ? bytes_ : 0, bytes)) return false;
    data_.reset();
    void* data = nullptr;
    if (bytes != 0)
        checkCuda(getDriver().cuMemHostAlloc(&data, bytes, CU_MEMHOSTALLOC_DEVICEMAP), "pinning host memory");
    data_.reset(static_cast<std::byte*>(data));
    bytes_ = bytes;
    return true;
}

}  // namespace launchscope::cuda
