#pragma once

#include <algorithm>
#include <list>

namespace launchscope {

/// Keeps the `Capacity` most recently used entries. Lookup is linear, and entries are never moved or copied.
template <class Entry, size_t Capacity>
class LruCache {
public:
    /// Returns the entry for which `isMatch` holds, or else one constructed from `arguments`. If that
    /// constructor throws, the cache is unchanged.
    template <class Predicate, class... Arguments>
    Entry& findOrEmplace(const Predicate& isMatch, const Arguments&... arguments) {
        if (const auto found = std::ranges::find_if(entries_, isMatch); found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
        } else {
            entries_.emplace_front(arguments...);
            if (entries_.size() > Capacity) entries_.pop_back();
        }
        return entries_.front();
    }

private:
    std::list<Entry> entries_;
};

}  // namespace launchscope
