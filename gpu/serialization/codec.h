#pragma once

#include <any>
#include <map>
#include <memory>

#include "serialization/message.h"
#include "serialization/packet.h"

// Arrays, traces, timelines and data files are shared objects. Each is written once with an ID, and later
// messages to the same decoder refer to that ID.

namespace launchscope::record {

/// Returns the data files of a request or a sweep plan. Requests compare data files by identity, so a reply
/// refers to them by their indices in this list, and the client gets its own objects back.
std::vector<DataFilePtr> listDataFiles(const Message& message);

class Encoder {
public:
    /// `requestFiles` are the data files of the request that `message` replies to.
    Packet encode(const Message& message, const std::vector<DataFilePtr>& requestFiles = {});

    struct SharedObject {
        uint64_t number = 0;
        std::weak_ptr<const void> object;  ///< When it expires, the decoder is told to release it.
    };

    /// What the decoder already has.
    struct State {
        /// By address and, for an array, by element type: two launches may use one array as different types.
        std::map<std::pair<const void*, std::optional<ElementType>>, SharedObject> sharedObjects;
        /// The latest arrays of each type and element count, oldest first. A new array may be stored as a
        /// difference from them.
        std::map<std::pair<ElementType, uint64_t>, std::vector<std::weak_ptr<const HostArray>>> recentArrays;
        uint64_t lastId = 0;
    };

private:
    State state_;
};

class Decoder {
public:
    /// The data files of the pending requests, by task ID.
    using PendingRequestFiles = std::map<uint64_t, std::vector<DataFilePtr>>;

    /// Returns a verified message. Throws CorruptDataError, or InputError if memory is insufficient. After
    /// either, the decoder is no longer synchronised with its encoder.
    Message decode(const Packet& packet, const PendingRequestFiles& requestFiles = {});

private:
    std::map<uint64_t, std::any> sharedObjects_;
};

}  // namespace launchscope::record
