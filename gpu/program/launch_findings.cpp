#include "program/launch_findings.h"

#include "support/format.h"

namespace launchscope::program {

namespace {

void setHostLine(Finding& finding, SourceLine location) {
    finding.hostFile = location.file;
    finding.hostLine = location.line;
}

bool isAccessedAtOrAfter(const TracedBuffer& buffer, uint64_t index) {
    return std::ranges::any_of(buffer.accesses.layers, [&](const TraceLayer& layer) {
        AccessRunList::Cursor cursor = layer.units.begin();
        cursor.seek(index >> layer.shift);
        return !cursor.atEnd();
    });
}

/// Fences, and loads and stores with an ordering, order accesses in ways that the race check does not model.
bool usesMemoryOrdering(const ptx::Kernel& kernel) {
    return std::ranges::any_of(kernel.instructions, [](const ptx::Instruction& instruction) {
        return instruction.opcode == "membar" || instruction.opcode == "fence" ||
               instruction.hasModifier("acquire") || instruction.hasModifier("acq_rel");
    });
}

class LaunchReporter {
public:
    LaunchReporter(Session& session, const KernelRecord& kernel, const BoundLaunch& launch,
                   const LaunchResult& result)
        : session_(session), kernel_(kernel), launch_(launch), result_(result) {}

    void reportFinding(Finding finding) {
        finding.launchIndex = session_.run.launches.size() - 1;
        finding.file = kernel_.definition.value_or(SourceLine{}).file;
        setHostLine(finding, session_.location);
        const auto found = std::ranges::find(launch_.records, finding.buffer, &MemoryRecord::getName);
        MemoryRecord* record =
            found != launch_.records.end() && finding.space != MemorySpace::Shared ? *found : nullptr;
        if (!isReliable(finding)) return;
        if (finding.kind == FindingKind::Unwritten) return deferUndersizedGrid(std::move(finding), *record);
        if (finding.kind == FindingKind::OutOfBounds && finding.buffer.empty())
            explainInvalidPointer(finding);
        if (finding.kind == FindingKind::OutOfBounds && record != nullptr) explainOverrun(finding, *record);
        if (finding.kind == FindingKind::Race && record != nullptr)
            explainAliasing(finding, found - launch_.records.begin());
        if (finding.kind == FindingKind::UninitializedRead && finding.space != MemorySpace::Shared)
            return reportUninitializedRead(std::move(finding), record);
        session_.findings.addFinding(std::move(finding));
    }

    void reportUnsetVariable() {
        const auto variable =
            kernel_.definition ? session_.source.findUnsetAccumulator(*kernel_.definition) : std::nullopt;
        if (!variable) return;
        reportFinding(
            {.kind = FindingKind::UninitializedRead,
             .buffer = variable->name,
             .space = MemorySpace::Local,
             .line = variable->readLine,
             .message = formatText("{} is read before it is set: line {} declares it without a value.",
                                   variable->name, variable->declarationLine),
             .fix = "Initialise it in its declaration."});
    }

private:
    bool isReliable(const Finding& finding) {
        if (finding.kind != FindingKind::Race && finding.kind != FindingKind::UninitializedRead) return true;
        if (!kernel_.definition) return false;
        if (finding.kind != FindingKind::Race || !usesMemoryOrdering(*kernel_.kernel)) return true;
        session_.uncheckedParts.insert(
            formatText("{} uses memory fences, so it was not checked for races.", kernel_.name));
        return false;
    }

    bool hasIntegerArgument(uint64_t value) const { return std::ranges::count(launch_.integers, value) != 0; }

    void deferUndersizedGrid(Finding finding, MemoryRecord& record) {
        const uint64_t first = finding.first.value_or(0);
        const bool is2d = record.allocation.shape.rank() == 2;
        // A kernel that accesses elements beyond its grid, such as a pairwise sum, handles several per
        // thread.
        const auto isAccessedBeyondGrid = [&](const TracedBuffer& buffer) {
            return isAccessedAtOrAfter(buffer, first);
        };
        const bool isWholeBufferMeant =
            launch_.integers.empty() || is2d || hasIntegerArgument(record.allocation.shape.volume());
        if (!isCausedByGrid(finding) || !isWholeBufferMeant ||
            (!is2d && std::ranges::any_of(result_.trace->buffers, isAccessedBeyondGrid)))
            return;
        setHostLine(finding, session_.source.findGridAssignment(session_.location));
        record.undersizedGrid = std::move(finding);
    }

    void explainInvalidPointer(Finding& finding) const {
        if (!launch_.invalidPointer) {
            finding.fix =
                "Check that the pointer is not null, and that every pointer in a struct or a table comes "
                "from cudaMalloc.";
            return;
        }
        const auto [parameter, freedRecord] = *launch_.invalidPointer;
        if (freedRecord != nullptr) {
            finding.kind = FindingKind::UseAfterFree;
            finding.buffer = freedRecord->getName();
            finding.message = formatText("{} accesses {}, which was freed on {}.", kernel_.name,
                                         finding.buffer, session_.source.formatLine(*freedRecord->freedAt));
            finding.fix = "Free it after its last use.";
            return;
        }
        const SourceLine cause =
            session_.source.findPointerAssignment(session_.location, parameter, {finding.file, finding.line});
        setHostLine(finding, cause);
        finding.kind = FindingKind::HostPointer;
        finding.message =
            formatText("{} accesses host memory through argument {}, in which {} puts a host pointer.",
                       kernel_.name, parameter + 1, session_.source.formatLine(cause));
        finding.fix = "Allocate device memory with cudaMalloc, copy the data there, and pass that pointer.";
    }

    void explainOverrun(Finding& finding, const MemoryRecord& record) const {
        const uint64_t elementCount = record.allocation.shape.volume();
        // A size in bytes that equals the element count is either an allocation or a grid in the wrong unit.
        const bool isSizedInBytes = session_.source.isSizedWithSizeof(record.location);
        if (finding.fixedRequest && finding.fixedRequest->grid &&
            (isSizedInBytes || !hasIntegerArgument(record.bytes)))
            return setHostLine(finding, session_.source.findGridAssignment(session_.location));
        if (finding.first < static_cast<int64_t>(elementCount) || record.location.line == 0) return;
        const uint64_t threadCount = result_.launch.threads();
        const auto isCount = [&](uint64_t count) {
            return count > elementCount &&
                   divideRoundingUp(count, result_.launch.block.volume()) == result_.launch.blocks();
        };
        const auto count = std::ranges::find_if(launch_.integers, isCount);
        const bool countsElements = !isSizedInBytes && record.bytes != elementCount &&
                                    (hasIntegerArgument(record.bytes) || record.bytes == threadCount);
        if (!countsElements && count == launch_.integers.end()) return;
        setHostLine(finding, record.location);
        finding.message = formatText(
            "{} to {} went outside its {}, starting at index {}: {} allocates {} for {}.",
            formatCount(finding.count, "access"), finding.buffer, formatCount(elementCount, "element"),
            *finding.first, session_.source.formatLine(record.location), formatCount(record.bytes, "byte"),
            formatCount(countsElements ? record.bytes : *count, "element"));
        finding.fix = isSizedInBytes ? "Allocate as many elements as the kernel accesses, or check its index."
                                     : "The size of an allocation is in bytes: multiply the element count by "
                                       "the size of one element.";
    }

    void explainAliasing(Finding& finding, size_t buffer) const {
        std::vector<size_t> positions;
        for (size_t position = 1; const Argument& argument : launch_.invocation.arguments) {
            const auto* pointer = std::get_if<BufferArgument>(&argument);
            if (pointer != nullptr && pointer->buffer == buffer) positions.push_back(position);
            ++position;
        }
        if (positions.size() < 2) return;
        finding.message += formatText(" The launch on {} passes {} as arguments {}.",
                                      session_.source.formatLine(session_.location), finding.buffer,
                                      joinValues(positions, " and "));
        finding.fix = "Give the kernel separate buffers for its input and its output.";
    }

    void reportUninitializedRead(Finding finding, const MemoryRecord* record) {
        if (finding.space == MemorySpace::Constant)
            finding.fix = "Copy its values with cudaMemcpyToSymbol before the launch.";
        if (record == nullptr) {
            session_.findings.addFinding(std::move(finding));
            return;
        }
        // After an error, such as a failed copy, this is a consequence.
        const bool isConsequence = record->initialized.empty() && session_.findings.hasError();
        finding.fix =
            formatText("Initialise {} with cudaMemcpy or cudaMemset before the launch.", finding.buffer);
        if (record->lastFillCall) {
            const ProgramCall& fill = session_.run.calls[*record->lastFillCall];
            setHostLine(finding, fill.location);
            finding.message +=
                formatText(" {} covers {} of its {}.", session_.describeCall(*record->lastFillCall),
                           formatGroupedInteger(fill.bytes), formatCount(record->bytes, "byte"));
            if (fill.bytes == record->allocation.shape.volume())
                finding.fix = formatText(
                    "{} counts bytes: multiply the element count by the size of one element.", fill.function);
        }
        // A benchmark may never fill its input. That matters only if something that derives from it reaches
        // the host.
        const bool isDeferred = record->initialized.empty() || !record->uninitializedSources.empty();
        if (isDeferred) finding.severity = Severity::Note;
        const std::optional<size_t> id = session_.findings.addFinding(std::move(finding));
        for (size_t i = 0; id && isDeferred && !isConsequence && i < launch_.records.size(); ++i) {
            if (launch_.invocation.buffers[i].output) launch_.records[i]->uninitializedSources.insert(*id);
        }
    }

    Session& session_;
    const KernelRecord& kernel_;
    const BoundLaunch& launch_;
    const LaunchResult& result_;
};

}  // namespace

bool isCausedByGrid(const Finding& finding) {
    return finding.kind == FindingKind::Unwritten && finding.fixedRequest && finding.fixedRequest->grid &&
           !finding.fixedRequest->block;
}

void reportLaunchFindings(Session& session, const KernelRecord& kernel, const BoundLaunch& launch,
                          const LaunchResult& result) {
    LaunchReporter reporter(session, kernel, launch, result);
    for (const Finding& finding : result.findings) reporter.reportFinding(finding);
    if (kernel.launchCount != 1) return;
    reporter.reportUnsetVariable();
    if (!kernel.definition)
        session.uncheckedParts.insert(
            "The kernels of libraries were not checked for races or uninitialised reads.");
}

cudaError_t predictLaunchError(const std::vector<Fault>& faults) {
    // Device memory is mapped in pages of 2 MiB, which hold this many 4-byte elements.
    constexpr int64_t kNearElementCount = 1 << 19;
    for (const Fault& fault : faults) {
        if (fault.kind == FindingKind::Trap)
            return fault.detail.empty() ? cudaErrorLaunchFailure : cudaErrorAssert;
        if (fault.kind == FindingKind::Misaligned) return cudaErrorMisalignedAddress;
        const bool isFar = fault.first < -kNearElementCount ||
                           fault.last - static_cast<int64_t>(fault.bufferElements) > kNearElementCount;
        if (fault.kind == FindingKind::OutOfBounds && (fault.buffer.empty() || isFar))
            return cudaErrorIllegalAddress;
    }
    return cudaSuccess;
}

}  // namespace launchscope::program
