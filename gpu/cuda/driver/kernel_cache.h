#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "execution/kernel_invocation.h"
#include "support/lru_cache.h"

namespace launchscope::cuda {

/// An LRU cache of loaded kernels, since assembling one takes tens of milliseconds.
template <class Value>
class KernelCache {
public:
    /// On a miss, constructs a Value from `arguments`.
    template <class... Arguments>
    Value& findOrCreate(const KernelInvocation& invocation, const Arguments&... arguments) {
        Key key{invocation.kernel, {}};
        for (const Argument& argument : invocation.arguments) {
            const auto* pointer = std::get_if<BufferArgument>(&argument);
            key.second.push_back(pointer != nullptr ? pointer->buffer + 1 : 0);
        }
        for (const KernelBuffer& buffer : invocation.buffers)
            key.second.push_back(getElementSize(buffer.initial.type));
        return entries_.findOrEmplace([&](const Entry& entry) { return entry.key == key; }, key, arguments...)
            .value;
    }

private:
    using Key = std::pair<std::shared_ptr<const ptx::Kernel>, std::vector<size_t>>;

    struct Entry {
        template <class... Arguments>
        explicit Entry(Key entryKey, const Arguments&... arguments)
            : key(std::move(entryKey)), value(arguments...) {}

        Key key;
        Value value;
    };

    LruCache<Entry, 16> entries_;
};

}  // namespace launchscope::cuda
