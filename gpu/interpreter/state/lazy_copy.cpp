#include "interpreter/state/lazy_copy.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "support/arithmetic.h"

namespace launchscope::interpreter {

LazyCopy::LazyCopy(const std::byte* original, uint64_t bytes)
    : original_(original),
      bytes_(bytes),
      copy_(std::make_unique_for_overwrite<std::byte[]>(bytes)),
      pages_(divideRoundingUp(bytes, kPageBytes)) {}

void LazyCopy::ensurePageCopied(uint64_t offset) {
    std::atomic<State>& state = pages_[offset / kPageBytes];
    State observed = state;
    if (observed == State::Empty && state.compare_exchange_strong(observed, State::Filling)) {
        const uint64_t first = offset / kPageBytes * kPageBytes;
        const uint64_t count = std::min(kPageBytes, bytes_ - first);
        if (original_ != nullptr) {
            std::memcpy(data() + first, original_ + first, count);
        } else {
            std::memset(data() + first, 0, count);
        }
        state = State::Full;
    }
    while (state != State::Full) std::this_thread::yield();
}

}  // namespace launchscope::interpreter
