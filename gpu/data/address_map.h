#pragma once

// The pointers that a traced kernel sees, on both back ends. They address no real memory: each global buffer,
// and after them each global module variable, begins in the middle of a slot of its own. So an address names
// its buffer by a shift, and out[-1] is blamed on out.
//
// The recorder on the GPU includes this file too, so it includes nothing and defines no function.

namespace launchscope {

constexpr unsigned kSlotShift = 36;

/// Null and small integers fall in no slot.
constexpr unsigned kFirstSlot = 16;

/// Buffers and global module variables together.
constexpr unsigned kMaxSlots = 256;

constexpr unsigned long long kSlotMiddle = 1ULL << (kSlotShift - 1);

/// Slot s begins at kFirstSlotAddress + (s << kSlotShift).
constexpr unsigned long long kFirstSlotAddress = (1ULL * kFirstSlot << kSlotShift) + kSlotMiddle;

}  // namespace launchscope
