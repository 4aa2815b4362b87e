#pragma once

#include <string>

#include "serialization/codec.h"
#include "serialization/recording.h"

namespace launchscope {

constexpr size_t kRecordingHeaderBytes = 12;

inline std::string serializeRecording(const Recording& recording) {
    std::string bytes;
    writeRecording(recording, [&](std::string_view chunk) { bytes += chunk; });
    return bytes;
}

inline Recording roundTripRecording(const Recording& recording) {
    return readRecording(serializeRecording(recording), "a.lscope");
}

/// Returns the recording `bytes` with `change` applied to its sections, and with a valid checksum.
template <class Change>
std::string modifyRecordingSections(const std::string& bytes, const Change& change) {
    record::Packet packet = record::unpack(std::string_view(bytes).substr(kRecordingHeaderBytes));
    change(packet);
    std::string modified = bytes.substr(0, kRecordingHeaderBytes);
    record::pack(packet, [&](std::string_view chunk) { modified += chunk; });
    return modified;
}

}  // namespace launchscope
