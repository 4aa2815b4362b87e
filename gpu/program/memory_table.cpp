#include "program/memory_table.h"

#include <sys/mman.h>

#include "analysis/fault_messages.h"
#include "support/format.h"
#include "support/host.h"

namespace launchscope::program {

namespace {

/// A pointer up to this far before or after an allocation belongs to it.
constexpr uint64_t kGuardBytes = 256 << 10;

uint64_t roundUpToPages(uint64_t bytes) {
    return divideRoundingUp(bytes, kPageBytes) * kPageBytes;
}

}  // namespace

std::string MemoryRecord::formatElements(const IndexSet& byteSet) const {
    const uint64_t size = getElementSize(allocation.type);
    const IndexRange first = byteSet.ranges().front();
    const std::string text = formatElementRange(getName(), static_cast<int64_t>(first.begin / size),
                                                static_cast<int64_t>((first.end - 1) / size));
    const uint64_t otherCount = divideRoundingUp(byteSet.count() - first.size(), size);
    return otherCount == 0 ? text : formatText("{} and {}", text, formatCount(otherCount, "other element"));
}

std::string MemoryTable::makeUniqueName(const std::string& name) {
    std::string unique = name;
    while (!liveNames_.insert(unique).second) unique = formatText("{}#{}", name, ++nameCounts_[name] + 1);
    return unique;
}

MemoryRecord& MemoryTable::allocate(MemoryKind kind, const std::string& name, uint64_t bytes,
                                    SourceLine location, std::optional<uint64_t> registeredAddress) {
    if (liveBytes_ + bytes > checkedBytes_) {
        // A launch copies the buffers that it writes.
        requireHostMemory(2 * (liveBytes_ + bytes), "The program's CUDA memory",
                          "Use a smaller problem size.");
        checkedBytes_ = liveBytes_ + bytes;
    }
    const bool isOnHost = kind == MemoryKind::Pinned || kind == MemoryKind::Managed;
    uint64_t& nextAddress = isOnHost ? nextSharedAddress_ : nextDeviceAddress_;
    // Stored pointers are recognised by their value, so their low halves must not look like small integers.
    constexpr uint64_t kMinLowHalf = uint64_t{1} << 30;
    const uint64_t endAddress = nextAddress + bytes + 2 * kGuardBytes;
    if ((endAddress & UINT32_MAX) < kMinLowHalf) nextAddress = (endAddress >> 32 << 32) + kMinLowHalf;
    const uint64_t address = registeredAddress.value_or(nextAddress + kGuardBytes);
    if (!registeredAddress) nextAddress += roundUpToPages(bytes) + 2 * kGuardBytes;
    if (nextSharedAddress_ > runtime::kSharedMemoryAddress + runtime::kSharedMemoryBytes ||
        nextDeviceAddress_ > runtime::kDeviceMemoryAddress + runtime::kDeviceMemoryBytes)
        throw InputError(
            "The program's allocations, freed ones included, exceed launchscope's address range.");

    MemoryRecord& record = records_.emplace_back(
        MemoryRecord{.index = static_cast<uint32_t>(records_.size()),
                     .allocation = {makeUniqueName(name), ElementType::Uint8, Dim3{bytes}, kind},
                     .address = address,
                     .bytes = bytes,
                     .location = location,
                     .isRegistered = registeredAddress.has_value()});
    recordsByAddress_[address] = &record;
    liveBytes_ += bytes;
    if (kind != MemoryKind::Pinned) deviceBytes_ += bytes;
    // The host's own stores are not traced, so memory that it can access counts as initialised.
    if (kind != MemoryKind::Device) record.initialized = record.getAllBytes();
    if (!isOnHost) record.contents = device_.allocate(record.allocation);
    if (isOnHost && !registeredAddress)
        host_.protectPages(address, roundUpToPages(bytes) + kGuardBytes, PROT_READ | PROT_WRITE);
    return record;
}

void MemoryTable::free(MemoryRecord& record, SourceLine location) {
    record.freedAt = location;
    liveNames_.erase(record.getName());
    liveBytes_ -= record.bytes;
    if (record.allocation.kind != MemoryKind::Pinned) deviceBytes_ -= record.bytes;
    if (record.contents) {
        device_.free(*record.contents);
    } else if (record.isRegistered) {
        recordsByAddress_.erase(record.address);
    } else {
        host_.protectPages(record.address, roundUpToPages(record.bytes) + kGuardBytes, PROT_NONE);
        host_.discardPages(record.address, roundUpToPages(record.bytes));
    }
}

uint64_t MemoryTable::storeText(std::string_view text) {
    const auto [entry, isNew] = textAddresses_.try_emplace(std::string(text), nextSharedAddress_);
    if (isNew) {
        nextSharedAddress_ += kPageBytes;
        host_.writeBytes(entry->second, std::as_bytes(std::span(text)));
        host_.protectPages(entry->second, kPageBytes, PROT_READ);
    }
    return entry->second;
}

MemoryRecord* MemoryTable::findRecord(uint64_t address) {
    const auto isNear = [&](const MemoryRecord& record) {
        const uint64_t guardBytes = record.isRegistered ? 0 : kGuardBytes;
        return address - (record.address - guardBytes) < record.bytes + 2 * guardBytes;
    };
    const auto next = recordsByAddress_.upper_bound(address);
    if (next != recordsByAddress_.begin() && isNear(*std::prev(next)->second)) return std::prev(next)->second;
    return next != recordsByAddress_.end() && isNear(*next->second) ? next->second : nullptr;
}

std::shared_ptr<const HostArray> MemoryTable::readContents(const MemoryRecord& record) {
    if (record.contents) return device_.getBuffer(*record.contents).initial.array;
    auto array = std::make_shared<HostArray>(record.bytes);
    host_.readBytes(record.address, array->as<std::byte>());
    return array;
}

void MemoryTable::replaceContents(const MemoryRecord& record,
                                  const std::shared_ptr<const HostArray>& contents, const IndexSet& written) {
    if (record.contents) return device_.replaceContents(*record.contents, {ElementType::Uint8, contents});
    // Other host threads may be writing the remaining bytes.
    for (const IndexRange& range : written.ranges())
        host_.writeBytes(record.address + range.begin,
                         contents->as<std::byte>().subspan(range.begin, range.size()));
}

}  // namespace launchscope::program
