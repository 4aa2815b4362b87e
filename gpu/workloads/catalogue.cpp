#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "workloads/course.h"
#include "workloads/references.h"
#include "workloads/workload.h"

namespace launchscope {
namespace {

std::vector<BufferSpec> makeBufferSpecs(ElementType type, const std::vector<Fill>& inputs) {
    std::vector<BufferSpec> buffers;
    buffers.reserve(inputs.size() + 1);
    for (const Fill fill : inputs) buffers.push_back({std::string(1, "abc"[buffers.size()]), type, fill});
    buffers.push_back({"out", type});
    return buffers;
}

Workload makeFloatSum(std::string_view kernel, WorkloadInfo info) {
    return {.info = std::move(info),
            .kernel = kernel,
            .buffers = makeBufferSpecs(ElementType::Float, {fillRandomFloats, fillRandomFloats}),
            .scalars = {LengthArgument{}},
            .reference = {addFloats},
            .inputOperator = "+",
            .modelled = true};
}

std::vector<Workload> makeVectorSums() {
    const GridChoice oneBlock{Dim3{1}};
    return {
        makeFloatSum("add", {"add",
                             "Floats, one element for each thread",
                             {.n = {4'194'304}, .block = Dim3{512}},
                             true,
                             true}),
        makeFloatSum(
            "add",
            {"add-streams",
             "The same kernel, with segments distributed over streams",
             {.n = {16'000}, .block = Dim3{256}, .streams = 2, .segment = 1024, .order = IssueOrder::Breadth},
             true,
             true}),
        makeFloatSum(
            "addTuned",
            {"add-tuned",
             "Four floats for each thread, directly in mapped host memory",
             {.n = {4'194'304}, .block = Dim3{1024}, .memory = HostMemory::Mapped, .elementsPerThread = 4}}),
        {.info = {"add3",
                  "Three int arrays in one block, with no bounds check",
                  {.n = {5}, .grid = oneBlock}},
         .kernel = "add3",
         .buffers = makeBufferSpecs(ElementType::Int32, {fillIndices, fillIndicesReversed, fillOnes}),
         .reference = {addThreeInts},
         .inputOperator = "+",
         .modelled = true},
        {.info = {"add-one-block",
                  "Ints in one block, indexed by threadIdx.x alone",
                  {.n = {100}, .grid = oneBlock}},
         .kernel = "addOneBlock",
         .buffers = makeBufferSpecs(ElementType::Int32, {fillRandomBelow100, fillRandomBelow100}),
         .scalars = {LengthArgument{}},
         .reference = {addInts},
         .inputOperator = "+",
         .modelled = true},
        {.info = {"add-grid-stride",
                  "A grid-stride loop that prints each index",
                  {.n = {25}, .block = Dim3{7}, .grid = {Dim3{5}}}},
         .kernel = "addGridStride",
         .buffers = makeBufferSpecs(ElementType::Int32, {fillIndices, fillSquares}),
         .scalars = {LengthArgument{}},
         .reference = {addInts},
         .inputOperator = "+",
         .modelled = true},
    };
}

}  // namespace

const std::vector<Workload>& getWorkloadCatalogue() {
    static const std::vector<Workload> workloads = [] {
        std::vector<Workload> all = makeVectorSums();
        std::ranges::move(makeCourseWorkloads(), std::back_inserter(all));
        return all;
    }();
    return workloads;
}

const Workload& getWorkloadWithArithmetic() {
    static const Workload workload = [] {
        Workload heavy = makeFloatSum("addWork", {});
        heavy.scalars.emplace_back(WorkArgument{});
        heavy.reference = {addFloatsWithWork, Split::Output,
                           [](const Launch& launch) { return uint64_t{1} + launch.work / 32; }};
        heavy.inputOperator = "";
        return heavy;
    }();
    return workload;
}

const Workload& findWorkload(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Workload& workload : getWorkloadCatalogue()) {
        if (workload.info.name == name || (!name.empty() && workload.alias == name)) return workload;
        names.push_back(workload.info.name);
    }
    throw InputError(
        formatText("There is no workload \"{}\". Choose from {}.", name, joinValues(names, ", ")));
}

}  // namespace launchscope
