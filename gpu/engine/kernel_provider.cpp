#include "engine/kernel_provider.h"

#include <algorithm>

#include "compiler/embedded_kernel.h"
#include "data/launch_format.h"
#include "execution/kernel_limits.h"
#include "execution/launch_plan.h"
#include "source/diagnostics.h"
#include "support/error.h"
#include "support/format.h"
#include "workloads/input_files.h"

namespace launchscope {
namespace {

KernelInfo describeKernel(const Workload& workload, const ptx::Kernel& kernel) {
    const EmbeddedKernel& embedded = getEmbeddedKernel(workload.kernel);
    return {.name = std::string(embedded.name),
            .source = std::string(embedded.source),
            .builtins = {kernel.builtIns.begin(), kernel.builtIns.end()},
            .inputOperator = workload.inputOperator,
            .resources = embedded.resources,
            .arguments = workload.constants};
}

/// Throws InputError if `workload` does not support `block`. A block that CUDA itself rejects is reported
/// later, as an invalid launch.
void requireFittingBlock(const Workload& workload, const Dim3& block) {
    const bool valid = block.volume() != 0 && block.volume() <= LaunchLimits{}.threadsPerBlock;
    if (!valid || workload.block.accepts == nullptr || workload.block.accepts(block)) return;
    throw InputError(formatText("{} needs {}, not {}. Use blocks of {}.", workload.info.name,
                                workload.block.description, formatSize(block),
                                formatSize(workload.info.defaults.block.value())));
}

std::vector<std::string> describeGrayscaleConversions(const Workload& workload,
                                                      const std::vector<DataFilePtr>& inputs) {
    std::vector<std::string> notices;
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (needsGrayscaleConversion(*inputs[i], workload.buffers[i], workload))
            notices.push_back(formatText("{} has one value for each pixel, so {} was converted to grayscale.",
                                         workload.info.name, inputs[i]->name));
    }
    return notices;
}

std::optional<Tolerance> chooseTolerance(const Request& request) {
    if (request.expected) return computeTolerance(request);
    // A file may hold NaN, whose bits differ between processors.
    return request.inputs.empty() ? std::nullopt : std::optional(Tolerance());
}

class WorkloadProvider final : public KernelProvider {
public:
    WorkloadProvider(WorkloadCache& cache, Request request)
        : cache_(cache), workload_(&findWorkload(request.workload)) {
        request.workload = workload_->info.name;  // Resolves an alias.
        plan_.result.request = request;
        if (!request.inputs.empty()) request.n = inferProblemSize(*workload_, request);
        plan_.result.notices = describeGrayscaleConversions(*workload_, request.inputs);
        const Launch launch = planLaunch(request, workload_->info);
        requireFittingBlock(*workload_, launch.block);
        plan_.policy.tolerance = chooseTolerance(request);
        // As in a user's kernel, a bin that stays empty then needs no store.
        if (workload_->reference.split == Split::Input) plan_.policy.inferredArguments.emplace();
        if (launch.work != 0) workload_ = &getWorkloadWithArithmetic();
        plan_.invocation = cache.makeInvocation(*workload_, launch, request.inputs);
        plan_.result.launch = plan_.invocation.launch;
        plan_.result.kernel = describeKernel(*workload_, *plan_.invocation.kernel);
        plan_.reference = &workload_->reference;
        plan_.isModelled = workload_->modelled;
    }

    LaunchData makeData(const std::stop_token& stop) override {
        LaunchData data{plan_.invocation};
        data.expected = cache_.fillBuffers(*workload_, data.invocation, stop, plan_.result.request);
        return data;
    }

    std::vector<Finding> reviewFindings(std::vector<Finding> findings) const override {
        if (!workload_->knownBug) return findings;
        const KnownBug& bug = *workload_->knownBug;
        // If another launch configuration resolves a finding, the configuration is its cause.
        const auto showsBug = [&](const Finding& finding) {
            return finding.kind == bug.symptom && !finding.fixedRequest;
        };
        if (std::ranges::none_of(findings, showsBug)) return findings;
        for (Finding& finding : findings) {
            if (showsBug(finding)) finding.message += formatText(" {}", bug.message);
            if (showsBug(finding) || (finding.kind == FindingKind::WrongResult && !finding.fixedRequest))
                finding.fix = bug.fix;
        }
        return findings;
    }

private:
    WorkloadCache& cache_;
    const Workload* workload_;
};

class FileProvider final : public KernelProvider {
public:
    FileProvider(source::FileCache& cache, const Request& request, const std::stop_token& stop)
        : cache_(cache),
          file_(cache.compileFile(*request.file, stop)),
          filePlan_(source::planFile(file_, request)) {
        plan_ = {.result = {.request = request,
                            .launch = filePlan_.invocation.launch,
                            .kernel = filePlan_.kernel,
                            .fileComparison = filePlan_.comparison,
                            .notices = file_.getNotices()},
                 .invocation = filePlan_.invocation,
                 .policy = {chooseTolerance(request), filePlan_.policy.inferredArguments},
                 .sharedMemoryOptIn = filePlan_.sharedMemoryOptIn};
        for (const auto& [directive, name] : source::listMissingHeaders(file_.getSourceIndex().getUnit()))
            plan_.result.kernel.missingHeaders.push_back(name);
    }

    LaunchData makeData(const std::stop_token& stop) override {
        LaunchData data{plan_.invocation};
        data.expected = cache_.fillBuffers(filePlan_, plan_.result.request.expected, data.invocation, stop);
        return data;
    }

    std::optional<KernelResources> queryResources(int architecture, const std::stop_token& stop) override {
        return file_.queryResources(architecture, stop);
    }

private:
    source::FileCache& cache_;
    source::CompiledFile& file_;
    source::FilePlan filePlan_;
};

}  // namespace

std::unique_ptr<KernelProvider> makeKernelProvider(Caches& caches, const Request& request,
                                                   const std::stop_token& stop) {
    if (request.file) return std::make_unique<FileProvider>(caches.files, request, stop);
    return std::make_unique<WorkloadProvider>(caches.workloads, request);
}

}  // namespace launchscope
