#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/finding.h"
#include "data/launch.h"
#include "data/typed_array.h"
#include "data/workload_info.h"
#include "execution/fills.h"
#include "execution/kernel_invocation.h"
#include "support/index_set.h"

namespace launchscope {

/// The arguments of a CPU reference.
struct ReferenceCall {
    const KernelInvocation& invocation;
    HostArray& output;
    IndexRange range;  ///< The elements to compute. See Reference::split.

    template <class T>
    const T* in(size_t buffer) const {
        return invocation.buffers[buffer].initial.array->as<T>().data();
    }
    template <class T>
    T* out() const {
        return output.as<T>().data();
    }
};

/// How a reference's work is divided into ranges.
enum class Split {
    Output,      ///< Output elements, with ranges in parallel.
    Input,       ///< Input elements, with ranges in parallel. Each adds to a zeroed output.
    Sequential,  ///< Output elements, with ranges in order.
};

struct Reference {
    void (*compute)(const ReferenceCall&) = nullptr;
    Split split = Split::Output;
    uint64_t (*cost)(const Launch&) = nullptr;  ///< Additions per element. Null means 1.

    bool operator==(const Reference&) const = default;
};

struct BufferSpec {
    std::string name;
    ElementType type = ElementType::Float;
    Fill fill = nullptr;                     ///< Null for the output.
    Dim3 (*shape)(const Dim3& n) = nullptr;  ///< Null if the shape is N.

    bool operator==(const BufferSpec&) const = default;
};

/// The block shapes that a kernel supports.
struct BlockRule {
    bool (*accepts)(const Dim3& block) = nullptr;  ///< Null accepts any block.
    std::string_view description;                  ///< Follows "needs" in an error message.
};

/// The bug of a faulty variant, for cases in which the analysis finds only the symptom.
struct KnownBug {
    FindingKind symptom = FindingKind::Race;
    std::string_view message;
    std::string_view fix;
};

/// A built-in kernel with its inputs and its CPU reference.
struct Workload {
    WorkloadInfo info;
    std::string_view kernel;          ///< Its file in resources/kernels.
    std::vector<BufferSpec> buffers;  ///< The kernel's first parameters.
    std::vector<Argument> scalars;    ///< The last parameters, after a matrix's width and height.
    Reference reference;
    std::string inputOperator;
    BlockRule block;
    std::optional<KnownBug> knownBug;
    std::string_view alias;               ///< The full name of a topic's first variant.
    bool modelled = false;                ///< The timing model is validated for this kernel.
    bool isMatrixProduct = false;         ///< A matrix product. The inner size follows the height argument.
    std::vector<ArgumentInfo> constants;  ///< The names and values of the scalars that are not sizes.
};

template <class T>
ValueArgument makeValueArgument(T value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

const std::vector<Workload>& getWorkloadCatalogue();

/// Returns the workload that replaces a vector sum if the launch has extra arithmetic (Launch::work).
const Workload& getWorkloadWithArithmetic();

/// Throws an InputError, which lists the valid names, if `name` is unknown.
const Workload& findWorkload(std::string_view name);

}  // namespace launchscope
