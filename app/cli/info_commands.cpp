// The subcommands that run no kernel.

#include <climits>
#include <ostream>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/json_report.h"
#include "cli/text_report.h"
#include "cli/via_option.h"
#include "data/launch_parse.h"
#include "engine/engine.h"
#include "metrics/occupancy.h"
#include "support/parse.h"
#include "support/text.h"

namespace launchscope {
namespace {

void reportWorkloads(std::ostream& out, std::ostream& /*errors*/, bool asJson) {
    Json json = Json::array();
    for (const WorkloadInfo& workload : listWorkloads()) {
        json.push_back({{"name", workload.name}, {"summary", workload.summary}});
        if (!asJson) printText(out, "{:<24}{}\n", workload.name, workload.summary);
    }
    if (asJson) writeJson(out, json);
}

void reportDevices(std::ostream& out, bool asJson, const Machine& machine) {
    if (!asJson) return writeMachine(out, machine);
    Json json = Json::array();
    for (const Device& device : machine.gpus) json.push_back(toJson(device));
    writeJson(out, json);
}

Command makeListingCommand(const char* name, const char* help,
                           const std::function<void(std::ostream&, std::ostream&, bool)>& report) {
    const auto asJson = std::make_shared<bool>();
    return {name,
            help,
            {makeFlagOption("--json", "Report as JSON", *asJson)},
            [=](std::ostream& out, std::ostream& errors) {
                report(out, errors, *asJson);
                return kNoErrorFound;
            }};
}

}  // namespace

Command makeListCommand() {
    return makeListingCommand("list", "List the built-in workloads", reportWorkloads);
}

Command makeDevicesCommand() {
    const auto via = std::make_shared<std::string>();
    Command command =
        makeListingCommand("devices", "List the GPUs and their limits",
                           [via](std::ostream& out, std::ostream& errors, bool asJson) {
                               reportDevices(out, asJson, connectRunner(*via, errors).getMachine({}));
                           });
    command.options.push_back(makeViaOption(*via));
    return command;
}

Command makeOccupancyCommand() {
    struct OccupancyOptions {
        int architecture = 0;
        Dim3 block;
        uint64_t registers = 32;
        uint64_t shared = 0;
    };
    const auto options = std::make_shared<OccupancyOptions>();
    return {
        "occupancy",
        "Compute the occupancy of an SM, as JSON",
        {makeRequired(
             makeValueOption("--cc", "X.Y", "Compute capability", options->architecture, parseArchitecture)),
         makeRequired(makeValueOption("--block", "SIZE", "Threads per block", options->block, parseDim3)),
         makeValueOption("--registers", "R", "Registers per thread; 32 by default", options->registers,
                         parseCount),
         makeValueOption("--shared", "BYTES", "Shared memory per block", options->shared, parseCount),
         {"--json", "", "Has no effect, because the report is always JSON", [](const std::string&) {}}},
        [options](std::ostream& out, std::ostream&) {
            const KernelResources kernel{static_cast<int>(std::min<uint64_t>(options->registers, INT_MAX))};
            writeJson(out, toJson(computeOccupancy(options->architecture, options->block.volume(), kernel,
                                                   options->shared)));
            return kNoErrorFound;
        }};
}

}  // namespace launchscope
