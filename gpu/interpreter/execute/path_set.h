#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "interpreter/state/lanes.h"

namespace launchscope::interpreter {

/// Lanes of one warp that are at the same op.
struct Path {
    uint32_t pc = 0;
    Mask lanes = 0;
};

/// The divergent paths of a warp, sorted by pc. They share no lane, and paths with the same pc are merged.
class PathSet {
public:
    /// Returns all lanes that are now at `path.pc`.
    Mask add(Path path) {
        if (path.lanes == 0) return 0;
        uint32_t position = size_;
        while (position > 0 && paths_[position - 1].pc < path.pc) --position;
        if (position > 0 && paths_[position - 1].pc == path.pc)
            return paths_[position - 1].lanes |= path.lanes;
        for (uint32_t i = size_++; i > position; --i) paths_[i] = paths_[i - 1];
        paths_[position] = path;
        return path.lanes;
    }

    void remove(Mask lanes) {
        for (uint32_t i = 0; i < size_; ++i) paths_[i].lanes &= ~lanes;
        const auto isEmpty = [](const Path& path) { return path.lanes == 0; };
        size_ = std::remove_if(paths_.begin(), paths_.begin() + size_, isEmpty) - paths_.begin();
    }

    void clear() { size_ = 0; }
    bool empty() const { return size_ == 0; }
    const Path& getEarliest() const { return paths_[size_ - 1]; }
    Path takeEarliest() { return paths_[--size_]; }

    /// In descending order of pc.
    std::span<const Path> getPaths() const { return {paths_.data(), size_}; }

private:
    Lanes<Path> paths_;
    uint32_t size_ = 0;
};

}  // namespace launchscope::interpreter
