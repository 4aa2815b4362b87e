#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>

#include <nlohmann/json_fwd.hpp>

#include "data/launch_result.h"
#include "metrics/occupancy.h"

namespace launchscope {

using Json = nlohmann::ordered_json;

Json toJsonArray(const Dim3& size);
/// `finding` must be one of the findings or hints of `result`, or have no thread.
Json makeFindingJson(const LaunchResult& result, const Finding& finding);
Json toJson(const Device& device);
Json toJson(const Launch& launch);
Json toJson(const Timings& timings);
Json toJson(const Occupancy& occupancy);

/// Adds the keys `mode`, `coverage` and, for a user's file, `differences`.
void addCoverage(Json& json, const LaunchResult& result);

/// Every entry of `indices` must be a valid index of the output buffer.
Json toJson(const LaunchResult& result, std::span<const uint64_t> indices);

/// Writes `json`. Invalid UTF-8, which a kernel may print, becomes U+FFFD.
void writeJson(std::ostream& out, const Json& json);

}  // namespace launchscope
