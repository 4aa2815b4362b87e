#include "source/file_plan.h"

#include <algorithm>

#include "data/data_conversion.h"
#include "data/launch_format.h"
#include "data/run_limits.h"
#include "ptx/dependence.h"
#include "source/file_comparison.h"
#include "source/launch_guess.h"
#include "support/format.h"

namespace launchscope::source {
namespace {

class Planner {
public:
    Planner(CompiledFile& file, const Request& request)
        : file_(file),
          bindings_(file, request),
          sizes_(chooseSizes(bindings_)),
          host_(makeResizedHostValues(bindings_, sizes_)),
          originalHost_(bindings_.makeHostValues()) {}

    FilePlan finish() && {
        InferredArguments& inferred =
            plan_.policy.inferredArguments.emplace(InferredArguments{.isNSpecified = sizes_.given});
        KernelInvocation& invocation = plan_.invocation;
        invocation.launch = guessLaunch(bindings_, sizes_, inferred);
        for (const ptx::Parameter& parameter : file_.getKernel().parameters)
            invocation.arguments.emplace_back(StructArgument{ValueArgument(parameter.bytes)});
        for (size_t i = 0; i < file_.getArguments().size(); ++i) {
            const KernelArgument& kernelArgument = file_.getArguments()[i];
            plan_.kernel.arguments.push_back(kernelArgument.pointer ? addPointer(i, inferred)
                                                                    : addScalar(i, inferred));
        }
        ensureOutput();
        if (invocation.launch.segments > 1) requireElementWise();
        invocation.kernel = file_.getKernelWithConstants(constants_);
        invocation.loopBudget += invocation.launch.elements();  // One thread may process all elements.
        KernelInfo& kernel = plan_.kernel;
        kernel.name = file_.getKernelChoice().instance;
        kernel.source = file_.getSourceIndex().getUnit().getFiles()[0].text;
        kernel.builtins = {invocation.kernel->builtIns.begin(), invocation.kernel->builtIns.end()};
        kernel.fileKernels = file_.getSourceIndex().getKernelNames();
        kernel.warnings = file_.getWarnings();
        plan_.comparison = compareWithFile(bindings_, sizes_, invocation.launch, kernel.arguments);
        plan_.sharedMemoryOptIn = host_.findSharedMemoryOptIn(file_.getKernelChoice().declaration->names[0]);
        inferred.isOnlyLaunch = isOnlyLaunch(inferred);
        if (hasGeneratedInput()) inferred.dataDependentLines = findDataDependentLines(*invocation.kernel);
        return std::move(plan_);
    }

private:
    /// A scalar counts as a struct of one field.
    StructArgument& getStructArgument(const KernelArgument& kernelArgument) {
        return std::get<StructArgument>(plan_.invocation.arguments[kernelArgument.parameter]);
    }

    bool isOnlyLaunch(const InferredArguments& inferred) const {
        const Request& request = bindings_.request;
        const bool hasFileSizes = sizes_.isKnown && (!sizes_.resized || sizes_.unreducedN);
        return hasFileSizes && !request.grid && !request.block && inferred.grid.empty() &&
               inferred.block.empty() && inferred.hostArgument.empty() && !host_.isLaunchInLoop() &&
               findLaunches(file_.getSourceIndex().getDeclarations()).size() == 1;
    }

    bool hasGeneratedInput() const {
        for (size_t i = 0; i < file_.getArguments().size(); ++i) {
            const bool isRead = bindings_.findParameter(i) == nullptr || bindings_.findParameter(i)->read ||
                                bindings_.findParameter(i)->atomic;
            if (file_.getArguments()[i].pointer && isRead && !bindings_.userChoices[i].fill) return true;
        }
        return false;
    }

    void recordGuessedScalar(size_t i, const std::string& value, InferredArguments& inferred) const {
        const std::string message = formatText("{} = {} is a guess.", file_.getArguments()[i].name, value);
        if (file_.getKernelChoice().launch == nullptr) return;
        if (inferred.hostArgument.empty()) inferred.hostArgument = message;
        if (inferred.sizeArgument.empty() && bindings_.dimensionKinds[i] != DimensionKind::Other)
            inferred.sizeArgument = message;
    }

    std::string guessScalar(size_t i, InferredArguments& inferred) {
        const KernelArgument& kernelArgument = file_.getArguments()[i];
        const DimensionKind dimensionKind = bindings_.dimensionKinds[i];
        const bool laterLength =
            dimensionKind == DimensionKind::Length &&
            std::ranges::count(std::span(bindings_.dimensionKinds).first(i), dimensionKind) != 0;
        const bool followsN = dimensionKind != DimensionKind::Other && !laterLength && sizes_.resized;
        std::optional<double> value = followsN ? std::nullopt : findHostScalar(bindings_, host_, i);
        if (laterLength && sizes_.resized && !host_.getDerivation().usesAssumption) value.reset();
        bool isGuess = !value || host_.getDerivation().isGuess;
        if (followsN) isGuess = !sizes_.given && !findHostScalar(bindings_, originalHost_, i);
        if (!value && dimensionKind != DimensionKind::Other) value = getSizeArgument(bindings_, sizes_, i);
        if (!value && isFloating(kernelArgument.type))
            inferred.floats = formatText("The value of {} is a guess.", kernelArgument.name);
        if (!value) value = getDefaultScalarValue(kernelArgument);
        if (!value) inferred.scalars = formatText("{} = 1 is a guess.", kernelArgument.name);
        // A default value, such as 256 bins, may exceed an 8-bit type.
        const bool fits =
            visitType(kernelArgument.type, [&]<class T>(T) { return isRepresentable<T>(value.value_or(1)); });
        const std::string text =
            toString(fits || dimensionKind != DimensionKind::Other ? value.value_or(1) : 127);
        if (isGuess) recordGuessedScalar(i, text, inferred);
        return text;
    }

    ArgumentInfo addScalar(size_t i, InferredArguments& inferred) {
        const KernelArgument& kernelArgument = file_.getArguments()[i];
        const std::string& given = bindings_.userChoices[i].value;
        ArgumentInfo info{kernelArgument.name, kernelArgument.typeName, false,
                          given.empty() ? guessScalar(i, inferred) : given};
        info.guessed = given.empty() && !equalsHostScalar(kernelArgument, info.value,
                                                          findHostScalar(bindings_, originalHost_, i));
        const std::vector<std::byte> bytes = parseScalarBytes(kernelArgument, info.value);
        if (bindings_.dimensionKinds[i] == DimensionKind::Other && !isFloating(kernelArgument.type) &&
            kernelArgument.constant == nullptr &&
            hasLoopBoundedBy(file_.getKernel(), {kernelArgument.parameter})) {
            // A loop bounded by a step count is not infinite, however large the count.
            plan_.invocation.loopBudget += static_cast<uint64_t>(
                std::clamp<double>(parseScalar(kernelArgument, info.value), 0, kMaxElements));
        }
        if (kernelArgument.constant != nullptr) {
            constants_[kernelArgument.constant->name] = bytes;
        } else if (plan_.invocation.launch.segments > 1 &&
                   bindings_.dimensionKinds[i] == DimensionKind::Length && !kernelArgument.field) {
            plan_.invocation.arguments[kernelArgument.parameter] = LengthArgument{};
        } else {
            std::ranges::copy(bytes, getStructArgument(kernelArgument).bytes.data() + kernelArgument.offset);
        }
        return info;
    }

    /// Returns the element count of the file's allocation for pointer `i`, if it is valid for this run's
    /// sizes.
    std::optional<uint64_t> findAllocation(size_t i) {
        const KernelArgument& kernelArgument = file_.getArguments()[i];
        const std::optional<uint64_t> count =
            host_.findAllocationSize(bindings_.getHostArgument(i), kernelArgument.getElementBytes());
        // A single total, or a table of bins, does not grow with N.
        const bool isFixedSize = count == 1 || nameContainsAny(kernelArgument.name, "hist bin mask filter");
        return !sizes_.resized || host_.getDerivation().usesAssumption || isFixedSize ? count : std::nullopt;
    }

    /// Whether the file determines the size of pointer `i` in this run.
    bool hasHostSize(size_t i) {
        return findAllocation(i) && !host_.getDerivation().isGuess &&
               (!sizes_.resized || host_.getDerivation().usesAssumption);
    }

    Dim3 guessShape(size_t i) {
        const Dim3& n = sizes_.n;
        const std::optional<uint64_t> count = findAllocation(i);
        Dim3 shape{n.x, multiplySaturating(n.y, sizes_.depth)};
        if (bindings_.hasDimension(DimensionKind::Inner) && !bindings_.isWritten(i))
            shape = inputs_++ == 0 ? Dim3{sizes_.inner, n.y} : Dim3{n.x, sizes_.inner};
        if (!count && bindings_.findParameter(i)->atomic &&
            nameContainsAny(file_.getArguments()[i].name, "hist bin"))
            return {256};
        if (!count || *count == shape.volume()) return shape;
        return sizes_.matrix && *count % n.x == 0 ? Dim3{n.x, *count / n.x} : Dim3{*count};
    }

    /// Throws InputError if the input files alone set N, and pointer `i` should have N elements but its file
    /// is shorter.
    void requireEqualInput(size_t i, const Dim3& shape) {
        const Request& request = bindings_.request;
        const std::optional<BufferFill>& fill = bindings_.userChoices[i].fill;
        if (!fill || std::ranges::count(request.inputs, fill->numbers) == 0 || request.n) return;
        const auto length = std::ranges::find(bindings_.dimensionKinds, DimensionKind::Length);
        if (length == bindings_.dimensionKinds.end() ||
            !bindings_.userChoices[length - bindings_.dimensionKinds.begin()].value.empty() ||
            std::ranges::count(bindings_.dimensionKinds, DimensionKind::Other) + 1 !=
                std::ssize(bindings_.dimensionKinds))
            return;
        const DataFilePtr longest = std::ranges::max(
            request.inputs, {}, [](const DataFilePtr& candidate) { return candidate->values.size(); });
        if (longest->values.size() == fill->numbers->values.size() || shape.volume() >= sizes_.n.volume() ||
            guessShape(i).volume() != sizes_.n.volume() ||
            nameContainsAny(file_.getArguments()[i].name, "mask filter"))
            return;
        throw InputError(formatText("{}, but {} has {}. Give N if the inputs are meant to differ in length.",
                                    describeSize(*fill->numbers), longest->name,
                                    formatGroupedInteger(longest->values.size())));
    }

    BufferFill guessFill(size_t i) const {
        const KernelArgument& kernelArgument = file_.getArguments()[i];
        const bool total = isOneOf(kernelArgument.name, "c C") ||
                           nameContainsAny(kernelArgument.name, "out res sum hist bin count total");
        if (bindings_.isWritten(i) &&
            (!bindings_.findParameter(i)->read || bindings_.findParameter(i)->atomic || total))
            return {FillKind::Constant};
        // A ramp gives indices that are in range and distinct.
        const bool indices =
            !isFloating(kernelArgument.type) &&
            nameContainsAny(kernelArgument.name, "ind idx perm map ptr offset pos col row order");
        return {indices ? FillKind::Ramp : FillKind::Random};
    }

    ArgumentInfo addPointer(size_t i, InferredArguments& inferred) {
        const KernelArgument& kernelArgument = file_.getArguments()[i];
        const std::optional<Dim3> given =
            kernelArgument.constant != nullptr
                ? Dim3{kernelArgument.constant->bytes / getElementSize(kernelArgument.type)}
                : bindings_.getSpecifiedShape(i);
        const Dim3 shape = given ? *given : guessShape(i);
        if (kernelArgument.constant == nullptr) requireEqualInput(i, shape);
        const Dim3 scalars{multiplySaturating(shape.x, kernelArgument.componentCount),
                           multiplySaturating(shape.y, shape.z)};
        if (scalars.volume() == 0 || scalars.volume() > kMaxElements) {
            throw InputError(formatText("{} has {}, and must have from 1 to {}.", kernelArgument.name,
                                        formatCount(scalars.volume(), "element"),
                                        formatGroupedInteger(kMaxElements)));
        }
        const ContentsSpec contents{kernelArgument.type, scalars.volume(),
                                    bindings_.userChoices[i].fill.value_or(guessFill(i)),
                                    static_cast<uint32_t>(i + 1), std::min<uint64_t>(100, sizes_.n.volume())};
        if (kernelArgument.constant != nullptr) {
            const TypedArray values = makeBufferContents(contents, {});
            constants_[kernelArgument.constant->name].assign(values.array->data(),
                                                             values.array->data() + values.array->bytes());
        } else {
            const bool zeros = bindings_.isWritten(i) && contents.fill == BufferFill{FillKind::Constant};
            const BufferArgument pointer{plan_.invocation.buffers.size()};
            if (kernelArgument.field) {
                getStructArgument(kernelArgument).pointers.emplace_back(kernelArgument.offset, pointer);
            } else {
                plan_.invocation.arguments[kernelArgument.parameter] = pointer;
            }
            plan_.invocation.buffers.push_back(
                {kernelArgument.name, scalars, {kernelArgument.type}, !zeros, bindings_.isWritten(i)});
            plan_.contents.push_back(contents);
        }
        const bool isGuess = !given && !hasHostSize(i);
        if (isGuess) {
            inferred.sizes[kernelArgument.name] =
                formatText("The size of {}, {}, is a guess.", kernelArgument.name, formatSize(shape));
        } else if (!given) {
            inferred.hostSizedBuffers.insert(kernelArgument.name);
        }
        return {kernelArgument.name, kernelArgument.typeName, true, formatSize(shape), isGuess, shape,
                contents.fill,       bindings_.isWritten(i)};
    }

    /// If the kernel has no side effect, marks its most likely output buffer, so that the missing store is
    /// reported.
    void ensureOutput() {
        const ptx::Kernel& kernel = file_.getKernel();
        const auto writes = [](const ptx::AccessSite& site) {
            return site.kind != AccessKind::Read && site.space != ptx::Space::Shared &&
                   site.space != ptx::Space::Local;
        };
        if (kernel.callsPrintf || std::ranges::any_of(kernel.sites, writes)) return;
        std::optional<size_t> likely;
        for (size_t i = 0; i < file_.getArguments().size(); ++i) {
            const KernelArgument& kernelArgument = file_.getArguments()[i];
            if (kernelArgument.pointer && !kernelArgument.readOnly &&
                !(likely && nameContainsAny(file_.getArguments()[*likely].name, "out res")))
                likely = i;
        }
        if (!likely) return;
        plan_.kernel.arguments[*likely].output = true;
        std::ranges::find(plan_.invocation.buffers, file_.getArguments()[*likely].name, &KernelBuffer::name)
            ->output = true;
    }

    void requireElementWise() const {
        const auto hasN = [&](const KernelBuffer& buffer) {
            return buffer.shape.volume() == sizes_.n.volume();
        };
        if (sizes_.matrix || std::ranges::count(bindings_.dimensionKinds, DimensionKind::Length) != 1 ||
            !std::ranges::all_of(plan_.invocation.buffers, hasN))
            throw InputError(
                "Streams and segments need a kernel that takes one length, and buffers that all have N "
                "elements.");
    }

    CompiledFile& file_;
    ArgumentBindings bindings_;
    Sizes sizes_;
    HostValues host_;
    HostValues originalHost_;  ///< Without this run's sizes.
    FilePlan plan_;
    CompiledFile::Constants constants_;
    size_t inputs_ = 0;
};

}  // namespace

FilePlan planFile(CompiledFile& file, const Request& request) {
    return Planner(file, request).finish();
}

}  // namespace launchscope::source
