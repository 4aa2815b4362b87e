#include "support/host_array.h"

#include <cstdlib>
#include <new>

#include <sys/mman.h>

#include "support/arithmetic.h"

namespace launchscope {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

HostArray::HostArray(size_t bytes, Start start) : bytes_(bytes) {
    const size_t alignment = bytes >= kHugePage ? kHugePage : kPage;
    const size_t capacity = divideRoundingUp(bytes, alignment) * alignment;
    // No aligned allocation leaves fresh pages untouched as calloc does.
    size_t capacityWithPadding = capacity + alignment;
    block_.reset(start == Start::Zeros ? std::calloc(capacityWithPadding, 1)
                                       : std::malloc(capacityWithPadding));
    void* first = block_.get();
    if (first == nullptr) throw std::bad_alloc();
    data_ = static_cast<std::byte*>(std::align(alignment, capacity, first, capacityWithPadding));
    // Faulting in small pages takes longer than adding the vectors they hold.
    if (alignment == kHugePage) madvise(data_, capacity, MADV_HUGEPAGE);
}

void HostArray::Release::operator()(void* block) const noexcept {
    std::free(block);
}

}  // namespace launchscope
