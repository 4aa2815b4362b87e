#pragma once

#include <span>
#include <string>

#include "interpreter/state/warp.h"

namespace launchscope {
struct Fault;
namespace ptx {
struct AccessSite;
}
}  // namespace launchscope

namespace launchscope::interpreter {

struct Region;

/// The handler of every load, store and atomic. Checks each lane's address, performs the valid accesses and
/// notifies the observers. `op.value` is the index of the access site.
void accessMemory(const Op& op, Warp& warp, Mask mask);

/// Returns the bytes from a generic `address` to the end of its region, at most 64 KiB, or an empty span if
/// it is in no region. Notifies no observer.
std::span<const std::byte> getBytesAtAddress(const Warp& warp, uint32_t lane, uint64_t address);
std::string readString(const Warp& warp, uint32_t lane, uint64_t address);

// `region` is null for an address that belongs to no region.

uint32_t getElementBytes(const ptx::AccessSite& site, const Region* region);

/// Returns a Fault with the fields that `site` and `region` determine.
Fault makeFault(const ptx::AccessSite& site, const Region* region);

}  // namespace launchscope::interpreter
