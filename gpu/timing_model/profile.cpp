#include "timing_model/profile.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "default_profile.h"
#include "metrics/occupancy.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::model {
namespace {

constexpr int kProfileVersion = 1;
constexpr int kSmallestKnot = 12;  ///< As a power of two.
constexpr int kMaxMultiprocessorCount = 4096;

double readPositiveNumber(const nlohmann::json& object, const std::string& name, double maxValue = 1e15) {
    const double value = object.at(name);
    if (value <= 0 || value > maxValue)
        throw InputError(formatText("The profile's {} is {}, which is out of range.", name, toString(value)));
    return value;
}

}  // namespace

double SizeCurve::interpolate(double bytes) const {
    const double position = std::clamp<double>((std::log2(bytes) - kSmallestKnot) / 2, 0, knots.size() - 1);
    const size_t below = std::min<size_t>(position, knots.size() - 2);
    return std::lerp(knots[below], knots[below + 1], position - static_cast<double>(below));
}

std::vector<std::pair<std::string, double*>> listNamedCosts(Costs& costs) {
    std::vector<std::pair<std::string, double*>> named{{"copy_call", &costs.copyCall},
                                                       {"launch_call", &costs.launchCall},
                                                       {"wake", &costs.wake},
                                                       {"staging_rate", &costs.stagingRate},
                                                       {"staging_call", &costs.stagingCall},
                                                       {"submission", &costs.submission},
                                                       {"same_engine", &costs.sameEngine},
                                                       {"other_engine", &costs.otherEngine},
                                                       {"blocked_download", &costs.blockedDownload},
                                                       {"upload_set_up", &costs.uploadSetUp},
                                                       {"download_set_up", &costs.downloadSetUp},
                                                       {"upload_rate", &costs.uploadRate},
                                                       {"download_rate", &costs.downloadRate},
                                                       {"upload_slowdown", &costs.uploadSlowdown},
                                                       {"download_slowdown", &costs.downloadSlowdown},
                                                       {"mapped_rate", &costs.mappedRate},
                                                       {"mapped_latency", &costs.mappedLatency},
                                                       {"mapped_request", &costs.mappedRequest},
                                                       {"mapped_straddle", &costs.mappedStraddle},
                                                       {"kernel_set_up", &costs.kernelSetUp},
                                                       {"event_pair", &costs.eventPair},
                                                       {"block_issue", &costs.blockIssue},
                                                       {"memory_latency", &costs.memoryLatency},
                                                       {"cache_latency", &costs.cacheLatency},
                                                       {"memory_rate", &costs.memoryRate},
                                                       {"multiply_add_latency", &costs.multiplyAddLatency},
                                                       {"multiply_add_issue", &costs.multiplyAddIssue}};
    for (const auto& [name, curve] : {std::pair{"upload_staging", &costs.uploadStaging},
                                      {"download_staging", &costs.downloadStaging},
                                      {"cold_staging", &costs.coldStaging},
                                      {"upload_set_up", &costs.uploadSetUpBySize}}) {
        for (size_t i = 0; i < curve->knots.size(); ++i)
            named.emplace_back(formatText("{}_2^{}", name, kSmallestKnot + 2 * i), &curve->knots[i]);
    }
    return named;
}

std::string formatProfile(Profile profile) {
    const Device& device = profile.device;
    nlohmann::ordered_json json{{"launchscope_profile", kProfileVersion},
                                {"name", device.name},
                                {"compute_capability", formatArchitecture(device.architecture())},
                                {"multiprocessors", device.multiprocessors},
                                {"memory_bytes", device.memoryBytes},
                                {"cache_bytes", device.cacheBytes},
                                {"copy_engines", device.copyEngines},
                                {"peak_bytes_per_second", device.peakBytesPerSecond},
                                {"host", profile.host}};
    for (const auto& [name, value] : listNamedCosts(profile.costs))
        json["costs"][name] = nlohmann::ordered_json::parse(formatText("{:.4g}", *value));
    return json.dump(2) + "\n";
}

Profile parseProfile(std::string_view text) try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("launchscope_profile") != kProfileVersion)
        throw InputError("The profile is from a newer version of launchscope.");
    const int architecture = parseArchitecture(json.at("compute_capability").get<std::string>());
    Profile profile{.device = {.name = json.at("name"),
                               .major = architecture / 10,
                               .minor = architecture % 10,
                               .memoryBytes = static_cast<uint64_t>(readPositiveNumber(json, "memory_bytes")),
                               .multiprocessors = static_cast<int>(std::ceil(
                                   readPositiveNumber(json, "multiprocessors", kMaxMultiprocessorCount))),
                               .cacheBytes = static_cast<uint64_t>(readPositiveNumber(json, "cache_bytes")),
                               .copyEngines = json.at("copy_engines"),
                               .peakBytesPerSecond = readPositiveNumber(json, "peak_bytes_per_second")},
                    .host = json.at("host")};
    for (const auto& [name, value] : listNamedCosts(profile.costs))
        *value = readPositiveNumber(json.at("costs"), name);
    return profile;
} catch (const nlohmann::json::exception& error) {
    throw InputError(formatText("This is not a device profile: {}.", error.what()));
}

const Profile& getDefaultProfile() {
    static const Profile profile = parseProfile(kDefaultProfile);
    return profile;
}

}  // namespace launchscope::model
