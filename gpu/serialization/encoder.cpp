#include <cmath>

#include <nlohmann/json.hpp>

#include "ptx/kernel.h"
#include "serialization/codec.h"
#include "serialization/fields.h"
#include "serialization/table.h"
#include "support/text.h"

namespace launchscope::record {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxRecentArrayCount = 16;

/// Turns one message into JSON and tables. Null stands for a value that is left out.
class Writer {
public:
    Writer(Encoder::State& state, MessageKind kind, const std::vector<DataFilePtr>& requestFiles)
        : state_(state), kind_(kind), requestFiles_(requestFiles) {}

    Packet finish(const Message& message) && {
        for (auto& [key, arrays] : state_.recentArrays)
            std::erase_if(arrays, [](const auto& array) { return array.expired(); });
        std::erase_if(state_.recentArrays, [](const auto& entry) { return entry.second.empty(); });
        Json releasedIds = Json::array();
        std::erase_if(state_.sharedObjects, [&](const auto& entry) {
            if (!entry.second.object.expired()) return false;
            releasedIds.push_back(entry.second.number);
            return true;
        });
        Json summary = write(message);
        summary["forget"] = std::move(releasedIds);
        summary["shared"] = std::move(shared_);
        packet_.front() = summary.dump(-1, ' ', false, Json::error_handler_t::replace);
        return std::move(packet_);
    }

private:
    struct FieldWriter {
        Writer& writer;
        Json object = Json::object();

        template <class T>
        FieldWriter& operator()(std::string_view key, const T& value) {
            if (Json json = writer.write(value); !json.is_null()) object[std::string(key)] = std::move(json);
            return *this;
        }
        /// Writes a string that need not be UTF-8.
        FieldWriter& bytes(std::string_view key, const std::string& value) {
            object[std::string(key)] = writer.packet_.size();
            writer.packet_.push_back(value);
            return *this;
        }
        MessageKind getMessageKind() const { return writer.kind_; }
        template <class T>
        FieldWriter& choice(std::string_view key, const Argument& argument) {
            return std::holds_alternative<T>(argument) ? (*this)(key, std::get<T>(argument)) : *this;
        }
    };

    template <class T>
    Json write(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return getEnumName(value);
        } else if constexpr (std::is_integral_v<T>) {
            return value;
        } else {
            FieldWriter writer{*this};
            visitFields(writer, const_cast<T&>(value));
            return std::move(writer.object);
        }
    }

    static Json write(double value) { return std::isfinite(value) ? Json(value) : Json(toString(value)); }
    static Json write(const std::string& text) { return text; }
    static Json write(const std::set<std::string>& texts) { return texts; }
    static Json write(const Dim3& size) { return {size.x, size.y, size.z}; }
    static Json write(const ptx::Kernel& kernel) { return {{"text", kernel.text}, {"entry", kernel.entry}}; }
    Json write(const IndexSet& set) { return write(set.ranges()); }
    Json write(const AccessRunList& runs) { return write(runs.getStorage()); }
    Json write(const ThreadSet& set) { return write(set.runs()); }

    template <class T>
    Json write(const std::optional<T>& value) {
        return value ? write(*value) : Json();
    }

    template <class Key, class T>
    Json write(const std::map<Key, T>& map) {
        Json object = Json::object();
        for (const auto& [key, value] : map) object[toString(key)] = write(value);
        return object;
    }

    template <class T>
    Json write(const std::vector<T>& list) {
        if constexpr (std::is_same_v<T, std::byte>) {
            packet_.emplace_back(reinterpret_cast<const char*>(list.data()), list.size());
            return packet_.size() - 1;
        } else if constexpr (TableRow<T>) {
            if (list.empty()) return {};
            packet_.push_back(writeTable(list));
            return packet_.size() - 1;
        } else {
            Json array = Json::array();
            for (const T& value : list) array.push_back(write(value));
            return array;
        }
    }

    /// An object is listed after all objects that it refers to.
    template <class T, class Describe>
    Json writeShared(const std::shared_ptr<const T>& object, std::optional<ElementType> type,
                     Describe describe) {
        if (!object) return {};
        const auto found = state_.sharedObjects.find({object.get(), type});
        if (found != state_.sharedObjects.end()) return found->second.number;
        Json value = describe();
        const uint64_t number = ++state_.lastId;
        state_.sharedObjects[{object.get(), type}] = {number, object};
        shared_.push_back({{"number", number}, {"kind", kSharedKind<T>}, {"value", std::move(value)}});
        return number;
    }

    Json write(const std::shared_ptr<const LaunchResult>& result) {
        if (!result || ++launchCount_ > kMaxStoredLaunchCount) return {};
        return writeShared(result, {}, [&] { return write(*result); });
    }

    template <class T>
    Json write(const std::shared_ptr<const T>& object) {
        return writeShared(object, {}, [&] { return write(*object); });
    }

    Json write(const DataFilePtr& file) {
        const auto own = std::ranges::find(requestFiles_, file);
        if (own != requestFiles_.end()) return {{"asked", own - requestFiles_.begin()}};
        return writeShared(file, {}, [&] { return write(*file); });
    }

    Json write(const TypedArray& values) {
        return writeShared(values.array, values.type, [&] {
            auto& recent = state_.recentArrays[{values.type, values.size()}];
            std::vector<TypedArray> earlier;
            for (const auto& reference : recent) {
                if (auto array = reference.lock()) earlier.push_back({values.type, std::move(array)});
            }
            if (recent.size() == kMaxRecentArrayCount) recent.erase(recent.begin());
            recent.emplace_back(values.array);
            return write(storeArray(values, earlier));
        });
    }

    Encoder::State& state_;
    MessageKind kind_;
    size_t launchCount_ = 0;
    const std::vector<DataFilePtr>& requestFiles_;
    Json shared_ = Json::array();
    Packet packet_ = Packet(1);
};

}  // namespace

std::vector<DataFilePtr> listDataFiles(const Message& message) {
    if (!message.plan && !message.request) return {};
    const Request& request = message.plan ? message.plan->request : *message.request;
    std::vector<DataFilePtr> files = request.inputs;
    if (request.expected) files.push_back(request.expected);
    if (!request.file) return files;
    for (const auto& [name, choice] : request.file->arguments) {
        if (choice.fill && choice.fill->numbers) files.push_back(choice.fill->numbers);
    }
    return files;
}

Packet Encoder::encode(const Message& message, const std::vector<DataFilePtr>& requestFiles) {
    return Writer(state_, message.kind, requestFiles).finish(message);
}

}  // namespace launchscope::record
