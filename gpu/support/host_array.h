#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace launchscope {

/// Pageable memory for a buffer, aligned to a page.
class HostArray {
public:
    /// Large arrays of zeros occupy no memory until they are written.
    enum class Start { Uninitialised, Zeros };

    explicit HostArray(size_t bytes, Start start = Start::Uninitialised);

    size_t bytes() const { return bytes_; }
    std::byte* data() { return data_; }
    const std::byte* data() const { return data_; }

    template <class T>
    std::span<T> as() {
        return {reinterpret_cast<T*>(data()), bytes_ / sizeof(T)};
    }
    template <class T>
    std::span<const T> as() const {
        return {reinterpret_cast<const T*>(data()), bytes_ / sizeof(T)};
    }

private:
    struct Release {
        void operator()(void* block) const noexcept;
    };

    size_t bytes_;
    std::unique_ptr<void, Release> block_;
    std::byte* data_ = nullptr;
};

}  // namespace launchscope
