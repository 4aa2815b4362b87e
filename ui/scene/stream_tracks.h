#pragma once

#include "data/launch_result.h"
#include "graphics/tracks.h"

namespace launchscope::ui {

/// The kind of the bar for the host's closing wait. Other bars have their OperationKind.
constexpr uint32_t kWaitKind = 3;

/// The host's calls, then the device's rows. A bar's id is the index of its operation.
struct StreamTracks {
    std::vector<Track> tracks;
    std::vector<uint32_t> trackIndices;  ///< The index in `tracks` of each operation.
};

StreamTracks buildTracksByStream(const LaunchResult& result);

/// Builds tracks for the upload, compute and download engines. Concurrent operations on one engine get
/// separate tracks.
StreamTracks buildTracksByEngine(const LaunchResult& result);

/// Returns the colours for upload, kernel, download and wait, in that order.
std::vector<QColor> getOperationColours(const Theme& theme);

}  // namespace launchscope::ui
