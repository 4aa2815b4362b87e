#include "program/launch_binding.h"

#include <cmath>
#include <cstring>

#include "execution/binding.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

constexpr uint64_t kPointerBytes = sizeof(uint64_t);

bool loadsPointerSizedIntegers(const ptx::Kernel& kernel) {
    return std::ranges::any_of(kernel.sites, [&](const ptx::AccessSite& site) {
        const bool isInMemory = site.space != ptx::Space::Local && site.space != ptx::Space::Shared;
        return isInMemory && site.kind != AccessKind::Write && site.scalarWidth == kPointerBytes &&
               !ptx::isFloat(kernel.instructions[site.instruction].getType());
    });
}

/// Returns `contents`, or a copy in which each aligned word that `translate` maps is replaced.
template <class Translate>
std::shared_ptr<const HostArray> translateWords(std::shared_ptr<const HostArray> contents,
                                                const Translate& translate) {
    std::shared_ptr<HostArray> copy;
    for (size_t index = 0; const uint64_t word : contents->as<uint64_t>()) {
        if (const std::optional<uint64_t> replacement = translate(word)) {
            if (!copy)
                std::memcpy((copy = std::make_shared<HostArray>(contents->bytes()))->data(), contents->data(),
                            contents->bytes());
            copy->as<uint64_t>()[index] = *replacement;
        }
        ++index;
    }
    return copy ? copy : std::move(contents);
}

ElementType getSiteElementType(const ptx::Kernel& kernel, const ptx::AccessSite& site) {
    const ptx::Type type = kernel.instructions[site.instruction].getType();
    if (type == ptx::Type::F32) return ElementType::Float;
    if (type == ptx::Type::F64) return ElementType::Double;
    return site.scalarWidth >= 8   ? ElementType::Int64
           : site.scalarWidth == 4 ? ElementType::Int32
           : site.scalarWidth == 2 ? ElementType::Uint16
                                   : ElementType::Uint8;
}

class LaunchBinder {
public:
    LaunchBinder(Session& session, KernelRecord& record)
        : session_(session), record_(record), kernel_(*record.kernel) {}

    BoundLaunch bind(const Launch& geometry, const std::vector<ValueArgument>& arguments) && {
        invocation_.kernel = record_.kernel;
        invocation_.launch = geometry;
        invocation_.allowsIndirectAccess =
            std::ranges::any_of(kernel_.sites, [](const ptx::AccessSite& site) {
                return site.hasUnknownOrigin && toMemorySpace(site.space) == MemorySpace::Global;
            });
        followsStoredPointers_ = invocation_.allowsIndirectAccess && loadsPointerSizedIntegers(kernel_);
        for (size_t i = 0; i < arguments.size(); ++i) bindArgument(i, arguments[i]);
        for (const ptx::Variable& variable : kernel_.variables) bindVariable(variable);
        // Loading a buffer may add the buffers that it points at.
        while (invocation_.buffers.size() < bound_.records.size())
            loadBuffer(*bound_.records[invocation_.buffers.size()]);
        for (size_t i = 0; i < bound_.records.size(); ++i) describeBuffer(i);

        const auto output = std::ranges::find_if(invocation_.buffers, &KernelBuffer::output);
        Launch& launch = invocation_.launch;
        if (!invocation_.buffers.empty())
            launch.n = (output != invocation_.buffers.end() ? *output : invocation_.buffers[0]).shape;
        launch.segmentSize = launch.elements();
        // The interpreter also detects a loop that makes no progress, long before this limit.
        invocation_.loopBudget = uint64_t{1} << 31;
        return std::move(bound_);
    }

private:
    size_t findOrAddBuffer(MemoryRecord& record) {
        const auto found = std::ranges::find(bound_.records, &record);
        if (found != bound_.records.end()) return found - bound_.records.begin();
        if (bound_.records.size() == kMaxSlots)
            throw InputError(formatText("The kernel can reach more than {} allocations.", kMaxSlots));
        bound_.records.push_back(&record);
        return bound_.records.size() - 1;
    }

    std::optional<BufferArgument> resolvePointer(uint64_t word) {
        MemoryRecord* record = isUserSpaceAddress(word) ? session_.memory.findRecord(word) : nullptr;
        if (record == nullptr || record->freedAt) return std::nullopt;
        return BufferArgument{findOrAddBuffer(*record), static_cast<int64_t>(word - record->address)};
    }

    void bindArgument(size_t index, const ValueArgument& bytes) {
        const ptx::Parameter& parameter = kernel_.parameters[index];
        StructArgument fields{bytes};
        for (size_t offset = 0; offset + kPointerBytes <= bytes.size() && !ptx::isFloat(parameter.type);
             offset += kPointerBytes) {
            uint64_t word = 0;
            std::memcpy(&word, &bytes[offset], sizeof word);
            if (const auto pointer = resolvePointer(word)) {
                fields.pointers.emplace_back(offset, *pointer);
            } else if (!bound_.invalidPointer && (parameter.read || parameter.written || parameter.atomic) &&
                       isUserSpaceAddress(word)) {
                bound_.invalidPointer = {index, session_.memory.findRecord(word)};
            }
        }
        if (parameter.type != ptx::Type::B8 && !fields.pointers.empty()) {
            invocation_.arguments.emplace_back(fields.pointers[0].second);
            if (const auto type = record_.pointeeTypes[index])
                declaredTypes_.try_emplace(fields.pointers[0].second.buffer, *type);
            return;
        }
        uint64_t integer = 0;
        if (parameter.type != ptx::Type::B8 && !ptx::isFloat(parameter.type))
            std::memcpy(&integer, bytes.data(), std::min(bytes.size(), sizeof integer));
        if (integer != 0 && integer <= kMaxElements) bound_.integers.push_back(integer);
        invocation_.arguments.emplace_back(std::move(fields));
    }

    /// The executable's data begins at 4 MiB, and user space ends at 2^47.
    static bool isUserSpaceAddress(uint64_t word) {
        return word >= uint64_t{1} << 22 && word < uint64_t{1} << 47;
    }

    void bindVariable(const ptx::Variable& variable) {
        ModuleRecord& module = *record_.module;
        const bool isUsers =
            (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant) &&
            (module.variables.contains(variable.name) ||
             session_.modules.isRegistered(module, variable.name) || isWritten(variable));
        if (!isUsers) return;
        MemoryRecord& record = session_.modules.getVariable(module, variable.name);
        if (variable.space == ptx::Space::Global) {
            invocation_.variableBuffers[variable.name] = findOrAddBuffer(record);
        } else if (record.lastFillCall) {
            const auto contents = loadContents(record);
            const std::span bytes = contents->as<std::byte>();
            invocation_.constants[variable.name].assign(bytes.begin(), bytes.end());
            record.consumed = record.getAllBytes();
        } else if (variable.initial.empty() && !session_.source.hasConstantInitializer(variable.sourceName)) {
            invocation_.uninitializedConstants.insert(variable.name);
        }
    }

    /// A static local variable has no symbol on the host, but keeps its value between launches.
    bool isWritten(const ptx::Variable& variable) const {
        const auto index = static_cast<uint32_t>(&variable - kernel_.variables.data());
        return std::ranges::any_of(kernel_.sites, [&](const ptx::AccessSite& site) {
            return site.kind != AccessKind::Read && !site.hasUnknownOrigin &&
                   std::ranges::binary_search(site.targets.variables, index);
        });
    }

    std::shared_ptr<const HostArray> loadContents(const MemoryRecord& record) {
        auto contents = session_.memory.readContents(record);
        if (!followsStoredPointers_) return contents;
        return translateWords(std::move(contents), [&](uint64_t word) -> std::optional<uint64_t> {
            const MemoryRecord* target =
                isUserSpaceAddress(word) ? session_.memory.findRecord(word) : nullptr;
            if (target == nullptr || word - target->address > target->bytes) return std::nullopt;
            const std::optional<BufferArgument> pointer = resolvePointer(word);
            if (!pointer) return std::nullopt;
            bound_.recordsWithPointers.insert(&record);
            return getSlotAddress(pointer->buffer) + pointer->byteOffset;
        });
    }

    void loadBuffer(const MemoryRecord& record) {
        const IndexSet uninitialized = computeDifference(record.getAllBytes(), record.initialized);
        if (!uninitialized.empty())
            invocation_.uninitializedBytes[invocation_.buffers.size()] = uninitialized;
        invocation_.buffers.push_back(
            {.name = record.getName(), .initial = {ElementType::Uint8, loadContents(record)}});
    }

    /// An element must not be wider than any access, or accesses to its different bytes would seem to race.
    ElementType chooseElementType(size_t buffer) const {
        const MemoryRecord& record = *bound_.records[buffer];
        std::optional<ElementType> narrowest;
        for (const ptx::AccessSite& site : kernel_.sites) {
            if (mayAccessBuffer(invocation_, site, buffer) &&
                (!narrowest || site.scalarWidth < getElementSize(*narrowest)))
                narrowest = getSiteElementType(kernel_, site);
        }
        ElementType type = narrowest.value_or(record.allocation.type);
        const auto declared = declaredTypes_.find(buffer);
        if (declared != declaredTypes_.end() &&
            (!narrowest || getElementSize(declared->second) <= getElementSize(type)))
            type = declared->second;
        return record.bytes % getElementSize(type) == 0 ? type : ElementType::Uint8;
    }

    /// A 2D launch's buffer is a matrix if its size is a product of two arguments, a square or a multiple of
    /// the grid.
    Dim3 chooseShape(const MemoryRecord& record, uint64_t elementBytes) const {
        const uint64_t count = record.bytes / elementBytes;
        if (record.pitch != 0) return {record.pitch / elementBytes, record.bytes / record.pitch};
        const Launch& launch = invocation_.launch;
        if (launch.grid.y * launch.block.y == 1) return {count};
        std::vector<uint64_t> widths;
        for (const uint64_t width : bound_.integers) {
            if (width > 1 && count % width == 0 && std::ranges::count(bound_.integers, count / width) != 0)
                widths.push_back(width);
        }
        std::ranges::stable_sort(widths, {}, [&](uint64_t width) {
            return divideRoundingUp(width, launch.block.x) != launch.grid.x;
        });
        const auto side = static_cast<uint64_t>(std::sqrt(count));
        if (side * side == count) widths.push_back(side);
        if (count % (launch.grid.x * launch.block.x) == 0) widths.push_back(launch.grid.x * launch.block.x);
        return widths.empty() ? Dim3{count} : Dim3{widths[0], count / widths[0]};
    }

    void describeBuffer(size_t index) {
        MemoryRecord& record = *bound_.records[index];
        KernelBuffer& buffer = invocation_.buffers[index];
        buffer.initial.type = record.allocation.type = chooseElementType(index);
        buffer.shape = record.allocation.shape = chooseShape(record, getElementSize(buffer.initial.type));
        buffer.output = mayWriteBuffer(invocation_, index);
        if (buffer.shape.volume() > kMaxElements)
            throw InputError(
                formatText("{} has more than {} elements.", buffer.name, formatGroupedInteger(kMaxElements)));
    }

    Session& session_;
    KernelRecord& record_;
    const ptx::Kernel& kernel_;
    BoundLaunch bound_;
    KernelInvocation& invocation_ = bound_.invocation;
    std::map<size_t, ElementType> declaredTypes_;  ///< By buffer.
    bool followsStoredPointers_ = false;
};

}  // namespace

BoundLaunch bindLaunch(Session& session, KernelRecord& kernel, const Launch& geometry,
                       const std::vector<ValueArgument>& arguments) {
    return LaunchBinder(session, kernel).bind(geometry, arguments);
}

std::shared_ptr<const HostArray> restorePointers(const BoundLaunch& launch, size_t buffer,
                                                 std::shared_ptr<const HostArray> contents) {
    // A slot address looks like a pair of small integers, so only a buffer that may hold pointers is
    // searched.
    const auto mayStorePointer = [&](const ptx::AccessSite& site) {
        return (site.mayStoreAddress || (site.mayStoreLoadedValue && !launch.recordsWithPointers.empty())) &&
               mayAccessBuffer(launch.invocation, site, buffer);
    };
    if (!launch.recordsWithPointers.contains(launch.records[buffer]) &&
        std::ranges::none_of(launch.invocation.kernel->sites, mayStorePointer))
        return contents;
    return translateWords(std::move(contents), [&](uint64_t word) -> std::optional<uint64_t> {
        const uint64_t slot = getSlotIndex(word);
        if (slot >= launch.records.size() || word - getSlotAddress(slot) > launch.records[slot]->bytes)
            return std::nullopt;
        return launch.records[slot]->address + (word - getSlotAddress(slot));
    });
}

}  // namespace launchscope::program
