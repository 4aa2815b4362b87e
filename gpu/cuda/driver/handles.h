#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "cuda/driver/driver.h"

// Move-only owners of the driver's handles. Their destructors ignore errors: after a device fault every call
// fails, and releasing the context frees everything.

namespace launchscope::cuda {

/// A device's primary context.
class Context {
public:
    explicit Context(int index);
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    void makeCurrent() const { LAUNCHSCOPE_CU(cuCtxSetCurrent, handle_); }

private:
    CUdevice device_ = 0;
    CUcontext handle_ = nullptr;
};

struct HandleDeleter {
    void operator()(CUstream stream) const noexcept { getDriver().cuStreamDestroy(stream); }
    void operator()(CUevent event) const noexcept { getDriver().cuEventDestroy(event); }
    void operator()(CUmodule module) const noexcept { getDriver().cuModuleUnload(module); }
};

using Stream = std::unique_ptr<CUstream_st, HandleDeleter>;
Stream makeStream(CUstream_flags flags = CU_STREAM_DEFAULT);

class Event {
public:
    Event();

    void record(CUstream stream = nullptr) const { LAUNCHSCOPE_CU(cuEventRecord, handle_.get(), stream); }
    bool isComplete() const;
    void wait() const { LAUNCHSCOPE_CU(cuEventSynchronize, handle_.get()); }

    /// Waits for this event, and returns the milliseconds since `earlier`.
    double getElapsedMsSince(const Event& earlier) const;

private:
    std::unique_ptr<CUevent_st, HandleDeleter> handle_;
};

class DeviceAllocation {
public:
    CUdeviceptr getAddress() const { return reinterpret_cast<CUdeviceptr>(data_.get()); }
    size_t bytes() const { return data_ ? bytes_ : 0; }

    /// Discards the contents if the size changes. Frees the old block first, to limit peak usage.
    void resize(size_t bytes);

    /// Reallocates only to grow, or to release a large excess. Returns whether it reallocated.
    bool reserve(size_t bytes);

    void zero(size_t offset, size_t bytes) const;
    void zero() const { zero(0, bytes()); }

private:
    struct Deleter {
        void operator()(std::byte* data) const noexcept {
            getDriver().cuMemFree(reinterpret_cast<CUdeviceptr>(data));
        }
    };

    std::unique_ptr<std::byte, Deleter> data_;
    size_t bytes_ = 0;
};

/// Page-locked host memory, which is also mapped into the device's address space.
class PinnedMemory {
public:
    std::byte* data() const { return data_.get(); }
    CUdeviceptr getDeviceAddress() const;

    /// Behaves like DeviceAllocation::reserve().
    bool reserve(size_t bytes);

private:
    struct Deleter {
        void operator()(std::byte* data) const noexcept { getDriver().cuMemFreeHost(data); }
    };

    std::unique_ptr<std::byte, Deleter> data_;
    size_t bytes_ = 0;
};

template <class T>
std::vector<T> download(CUdeviceptr address, size_t count) {
    std::vector<T> values(count);
    if (count != 0) LAUNCHSCOPE_CU(cuMemcpyDtoH, values.data(), address, count * sizeof(T));
    return values;
}

}  // namespace launchscope::cuda
