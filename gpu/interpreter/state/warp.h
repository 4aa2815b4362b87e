#pragma once

#include <cstddef>
#include <cstdint>

#include "data/launch.h"
#include "interpreter/state/program.h"

namespace launchscope::interpreter {

struct Block;

/// The state of one warp.
struct Warp {
    Block* block = nullptr;
    uint32_t index = 0;  ///< Within the block.
    ThreadId firstThread = 0;
    Mask liveLanes = 0;
    Mask accessingLanes = 0;  ///< The lanes that have attempted a global, shared or generic access.
    std::byte* registerFile = nullptr;
    Lanes<uint32_t>* iterations = nullptr;  ///< By iteration counter.
    std::byte* local = nullptr;             ///< Each lane's local memory follows that of the lane before.

    template <class T>
    Lanes<Word<T>>& getLanes(Register reg) const {
        return *reinterpret_cast<Lanes<Word<T>>*>(registerFile + reg.offset);
    }

    Mask& getPredicate(uint32_t offset) const { return *reinterpret_cast<Mask*>(registerFile + offset); }
    Mask& getPredicate(Register reg) const { return getPredicate(reg.offset); }

    void setPredicate(Register reg, Mask value, Mask mask) const {
        getPredicate(reg) = (getPredicate(reg) & ~mask) | (value & mask);
    }

    uint64_t readRegister(Register reg, uint32_t lane) const {
        if (reg.storage == Storage::Narrow) return getLanes<uint32_t>(reg)[lane];
        return reg.storage == Storage::Wide ? getLanes<uint64_t>(reg)[lane] : getPredicate(reg) >> lane & 1;
    }

    void writeRegister(Register reg, uint32_t lane, uint64_t value) const {
        if (reg.storage == Storage::Narrow) {
            getLanes<uint32_t>(reg)[lane] = value;
        } else if (reg.storage == Storage::Wide) {
            getLanes<uint64_t>(reg)[lane] = value;
        } else {
            setPredicate(reg, value != 0 ? kAllLanes : 0, Mask{1} << lane);
        }
    }

    /// Calls `computeValue` for every lane, running or not, before it writes any.
    template <class T, class ComputeValue>
    [[gnu::always_inline]] void assignLanes(Register reg, Mask mask, ComputeValue computeValue) const {
        using W = Word<T>;
        Lanes<W> values;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) values[lane] = toWord<T>(computeValue(lane));
        Lanes<W>& destination = getLanes<T>(reg);
        if (mask == liveLanes) {
            for (uint32_t lane = 0; lane < kWarpSize; ++lane) destination[lane] = values[lane];
            return;
        }
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            const W selectMask = -W{(mask & kLaneBits<W>[lane]) != 0};
            destination[lane] = (values[lane] & selectMask) | (destination[lane] & ~selectMask);
        }
    }
};

}  // namespace launchscope::interpreter
