#pragma once

#include <deque>
#include <map>
#include <set>

#include "execution/device_memory.h"
#include "program/host_connection.h"
#include "program/stream_order.h"

namespace launchscope::program {

constexpr uint64_t kPageBytes = 4096;

/// An access by an operation that the host has not waited for.
struct OutstandingAccess {
    OperationId operation;
    uint32_t call = 0;  ///< An index into ProgramRun::calls.
    AccessKind kind = AccessKind::Read;
    IndexSet bytes;
};

/// The last launch that read or wrote an allocation, and the line in its kernel.
struct KernelUse {
    uint32_t launch = 0;
    SourceLine location;
};

/// An allocation and its history. Every set holds byte offsets.
struct MemoryRecord {
    uint32_t index = 0;  ///< Into ProgramRun::allocations.
    Allocation allocation;
    uint64_t address = 0;
    uint64_t bytes = 0;
    uint64_t pitch = 0;
    SourceLine location;
    std::optional<SourceLine> freedAt;
    std::optional<AllocationId> contents;  ///< Empty for memory that the host can access.
    bool isRegistered = false;             ///< It is the program's own memory, pinned with cudaHostRegister.

    IndexSet initialized;
    IndexSet uploaded;                     ///< By copies from the host.
    IndexSet produced;                     ///< By kernels, or by copies of their results.
    IndexSet consumed;                     ///< By kernels and copies.
    std::optional<uint32_t> lastFillCall;  ///< The last copy or memset into it.
    std::optional<uint32_t> lastDownloadCall;
    std::optional<KernelUse> lastReader;
    std::optional<KernelUse> lastWriter;
    std::optional<Finding>
        undersizedGrid;  ///< It becomes an error if the elements that the grid missed are used.
    std::set<size_t>
        uninitializedSources;  ///< IDs of notes on uninitialised reads that its contents derive from.

    std::weak_ptr<const HostArray> retainedContents;  ///< As the last launch that used it left them.

    std::vector<OutstandingAccess> outstanding;
    IndexSet readOnlyPages;
    IndexSet inaccessiblePages;
    bool isWatchSuspended = false;

    const std::string& getName() const { return allocation.name; }
    IndexSet getAllBytes() const { return IndexSet({{0, bytes}}); }
    /// Returns "d_x[768] to d_x[999]" for the first range of the non-empty `byteSet`, and counts any further
    /// elements.
    std::string formatElements(const IndexSet& byteSet) const;
};

/// A program's allocations by address. Addresses are never reused, so that a stale pointer names its
/// allocation.
class MemoryTable {
public:
    explicit MemoryTable(HostConnection& host) : host_(host) {}

    /// `registeredAddress` is for cudaHostRegister. Throws InputError if this machine cannot hold the
    /// allocation.
    MemoryRecord& allocate(MemoryKind kind, const std::string& name, uint64_t bytes, SourceLine location,
                           std::optional<uint64_t> registeredAddress = {});
    void free(MemoryRecord& record, SourceLine location);

    /// Returns the address at which the program can read the null-terminated `text`, which is shorter than a
    /// page.
    uint64_t storeText(std::string_view text);

    /// Returns the allocation, freed or not, that `address` is in or near.
    MemoryRecord* findRecord(uint64_t address);
    /// Returns the memory that the program's variables and allocations occupy on the device.
    uint64_t getDeviceBytes() const { return deviceBytes_; }
    std::deque<MemoryRecord>& getRecords() { return records_; }

    std::shared_ptr<const HostArray> readContents(const MemoryRecord& record);
    /// Only the bytes in `written` may differ from the current contents.
    void replaceContents(const MemoryRecord& record, const std::shared_ptr<const HostArray>& contents,
                         const IndexSet& written);
    DeviceMemory& getDeviceMemory() { return device_; }

private:
    std::string makeUniqueName(const std::string& name);

    HostConnection& host_;
    DeviceMemory device_;
    std::deque<MemoryRecord> records_;
    std::map<uint64_t, MemoryRecord*> recordsByAddress_;
    std::map<std::string, uint64_t> nameCounts_;
    std::set<std::string> liveNames_;
    std::map<std::string, uint64_t> textAddresses_;
    uint64_t nextDeviceAddress_ = runtime::kDeviceMemoryAddress;
    uint64_t nextSharedAddress_ = runtime::kSharedMemoryAddress;
    uint64_t liveBytes_ = 0;
    uint64_t checkedBytes_ = uint64_t{64} << 20;  ///< The total that the machine is known to hold.
    uint64_t deviceBytes_ = 0;
};

}  // namespace launchscope::program
