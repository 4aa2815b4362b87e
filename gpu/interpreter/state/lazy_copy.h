#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace launchscope::interpreter {

/// A private copy of a buffer. Each page is copied on its first access.
class LazyCopy {
public:
    /// If `original` is null, the copy holds zeros.
    LazyCopy(const std::byte* original, uint64_t bytes);

    std::byte* data() { return copy_.get(); }

    /// Thread-safe. An aligned access never crosses a page.
    void ensurePageCopied(uint64_t offset);

private:
    static constexpr uint64_t kPageBytes = 4096;
    enum class State : uint8_t { Empty, Filling, Full };

    const std::byte* original_;
    uint64_t bytes_;
    std::unique_ptr<std::byte[]> copy_;
    std::vector<std::atomic<State>> pages_;
};

}  // namespace launchscope::interpreter
