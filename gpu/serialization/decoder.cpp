#include <nlohmann/json.hpp>

#include "interpreter/block_logs.h"
#include "ptx/kernel.h"
#include "serialization/codec.h"
#include "serialization/fields.h"
#include "serialization/table.h"
#include "serialization/verify.h"
#include "support/host.h"

namespace launchscope::record {
namespace {

using Summary = nlohmann::json;

/// Below this size, querying free memory takes longer than filling the array.
constexpr uint64_t kUncheckedBytes = uint64_t{16} << 20;

class Reader {
public:
    Reader(const Packet& packet, std::map<uint64_t, std::any>& sharedObjects,
           const Decoder::PendingRequestFiles& requestFiles)
        : packet_(packet), sharedObjects_(sharedObjects), requestFiles_(requestFiles), used_(packet.size()) {}

    Message finish() && {
        const Summary summary = Summary::parse(packet_.front());
        FieldReader{*this, summary}("kind", kind_)("job", taskId_);
        for (const uint64_t number : get<std::vector<uint64_t>>(summary.at("forget")))
            sharedObjects_.erase(number);
        for (const Summary& entry : summary.at("shared")) {
            std::any object =
                readShared<HostArray, DataFile, ptx::Kernel, KernelInvocation, Trace, StreamTimeline,
                           BlockTimeline, ProgramFile, LaunchResult, ProgramRun>(
                    get<std::string>(entry.at("kind")), entry.at("value"));
            sharedObjects_[get<uint64_t>(entry.at("number"))] = std::move(object);
        }
        auto message = get<Message>(summary);
        // The arrays' pages are first written here, after all sizes have been verified.
        for (const auto& [stored, array] : unfilled_) restoreArray(stored, *array);
        for (const auto& launch : programLaunches_) restoreLogs(*launch);
        if (message.result) restoreLogs(*message.result);
        return message;
    }

private:
    static void restoreLogs(LaunchResult& result) {
        if (result.invocation) result.logs = makeBlockLogProvider(result.invocation);
    }

    struct FieldReader {
        Reader& reader;
        const Summary& object;

        template <class T>
        FieldReader& operator()(std::string_view key, T& value) {
            if (const auto found = object.find(key); found != object.end()) reader.read(*found, value);
            return *this;
        }
        FieldReader& bytes(std::string_view key, std::string& value) {
            if (const auto found = object.find(key); found != object.end())
                value = reader.takeSection(*found);
            return *this;
        }
        MessageKind getMessageKind() const { return reader.kind_; }
        template <class T>
        FieldReader& choice(std::string_view key, Argument& argument) {
            return object.contains(key) ? (*this)(key, argument.emplace<T>()) : *this;
        }
    };

    template <class T>
    T get(const Summary& json) {
        T value{};
        read(json, value);
        return value;
    }

    template <class T>
    void read(const Summary& json, T& value) {
        if constexpr (std::is_enum_v<T>) {
            const auto found = std::ranges::find(kNames<T>, get<std::string>(json));
            require(found != kNames<T>.end(), "it has an unknown enumeration value");
            value = static_cast<T>(found - kNames<T>.begin());
        } else if constexpr (std::is_integral_v<T>) {
            require(json.is_number_unsigned()
                        ? std::in_range<T>(json.get<uint64_t>())
                        : json.is_number_integer() && std::in_range<T>(json.get<int64_t>()),
                    "a number is out of range");
            value = json.get<T>();
        } else {
            require(json.is_object(), "its JSON summary has an invalid structure");
            FieldReader reader{*this, json};
            visitFields(reader, value);
            if constexpr (requires { verify(value); }) verify(value);
        }
    }

    static void read(const Summary& json, bool& value) { json.get_to(value); }
    static void read(const Summary& json, std::string& text) { json.get_to(text); }
    static void read(const Summary& json, std::set<std::string>& texts) { json.get_to(texts); }
    static void read(const Summary& json, double& value) {
        value = json.is_string() ? std::strtod(json.get<std::string>().c_str(), nullptr) : json.get<double>();
    }
    void read(const Summary& json, Dim3& size) {
        size = {get<uint64_t>(json.at(0)), get<uint64_t>(json.at(1)), get<uint64_t>(json.at(2))};
    }
    void read(const Summary& json, ptx::Kernel& kernel) try {
        kernel = ptx::loadKernel(get<std::string>(json.at("text")), get<std::string>(json.at("entry")));
    } catch (const InputError&) {
        throw CorruptDataError("its PTX cannot be read");
    }
    void read(const Summary& json, IndexSet& set) { set = IndexSet(get<std::vector<IndexRange>>(json)); }
    void read(const Summary& json, AccessRunList& runs) {
        runs = AccessRunList(get<AccessRunList::Storage>(json));
    }
    void read(const Summary& json, ThreadSet& set) {
        for (uint64_t end = 0; const ThreadSet::Run& run : get<std::vector<ThreadSet::Run>>(json)) {
            require(run.firstWord >= std::exchange(end, uint64_t{run.firstWord} + run.words) &&
                        end <= kMaxThreads / kWarpSize,
                    "its idle threads overlap");
            set.appendWords(run.firstWord, run.words, run.bits);
        }
    }

    template <class T>
    void read(const Summary& json, std::optional<T>& value) {
        value = get<T>(json);
    }

    template <class Key, class T>
    void read(const Summary& json, std::map<Key, T>& map) {
        for (const auto& [key, value] : json.get_ref<const Summary::object_t&>()) {
            if constexpr (std::is_integral_v<Key>) {
                read(value, map[get<Key>(Summary::parse(key))]);
            } else {
                read(value, map[key]);
            }
        }
    }

    template <class T>
    void read(const Summary& json, std::vector<T>& list) {
        if constexpr (std::is_same_v<T, std::byte>) {
            const auto bytes = std::as_bytes(std::span(takeSection(json)));
            list.assign(bytes.begin(), bytes.end());
        } else if constexpr (TableRow<T>) {
            list = readTable<T>(takeSection(json));
        } else {
            for (const Summary& value : json.get_ref<const Summary::array_t&>())
                read(value, list.emplace_back());
        }
    }

    template <class T>
    void read(const Summary& json, std::shared_ptr<const T>& object) {
        object = findShared<std::shared_ptr<const T>>(json);
    }
    void read(const Summary& json, DataFilePtr& file) {
        if (!json.is_object()) {
            file = findShared<DataFilePtr>(json);
            return;
        }
        const auto files = requestFiles_.find(taskId_);
        const auto index = get<size_t>(json.at("asked"));
        require(files != requestFiles_.end() && index < files->second.size(),
                "it refers to a missing object");
        file = files->second[index];
    }

    void read(const Summary& json, TypedArray& values) { values = findShared<TypedArray>(json); }

    /// Each section may be used once, or a small file could fill memory with copies of one section.
    const std::string& takeSection(const Summary& json) {
        const auto index = get<size_t>(json);
        require(index != 0 && index < packet_.size() && !used_[index], "a table is missing");
        used_[index] = true;
        return packet_[index];
    }

    template <class T>
    const T& findShared(const Summary& json) {
        const auto found = sharedObjects_.find(get<uint64_t>(json));
        const T* object = found != sharedObjects_.end() ? std::any_cast<T>(&found->second) : nullptr;
        if (object == nullptr) throw CorruptDataError("it refers to a missing object");
        return *object;
    }

    template <class T, class... Others>
    std::any readShared(const std::string& kind, const Summary& json) {
        if constexpr (sizeof...(Others) != 0) {
            if (kind != kSharedKind<T>) return readShared<Others...>(kind, json);
        }
        require(kind == kSharedKind<T>, "it has an object of an unknown kind");
        if constexpr (std::is_same_v<T, HostArray>) {
            return reserve(get<StoredArray>(json));
        } else if constexpr (std::is_same_v<T, LaunchResult>) {
            const auto launch = programLaunches_.emplace_back(std::make_shared<LaunchResult>());
            FieldReader reader{*this, json};
            visitFields(reader, *launch);
            verifyProgramLaunchResult(*launch);
            return std::shared_ptr<const LaunchResult>(launch);
        } else {
            return std::make_shared<const T>(get<T>(json));
        }
    }

    TypedArray reserve(StoredArray stored) {
        if (stored.isCopy()) return stored.terms.front();
        const uint64_t bytes = stored.count * getElementSize(stored.type);
        reserved_ += bytes;
        if (reserved_ > kUncheckedBytes) requireHostMemory(reserved_, "It");
        const auto array = std::make_shared<HostArray>(bytes);
        return {unfilled_.emplace_back(std::move(stored), array).first.type, array};
    }

    const Packet& packet_;
    std::map<uint64_t, std::any>& sharedObjects_;
    const Decoder::PendingRequestFiles& requestFiles_;
    MessageKind kind_ = MessageKind::Recording;
    uint64_t taskId_ = 0;
    std::vector<std::shared_ptr<LaunchResult>> programLaunches_;
    std::vector<bool> used_;
    std::vector<std::pair<StoredArray, std::shared_ptr<HostArray>>> unfilled_;
    uint64_t reserved_ = 0;
};

}  // namespace

Message Decoder::decode(const Packet& packet, const PendingRequestFiles& requestFiles) try {
    return Reader(packet, sharedObjects_, requestFiles).finish();
} catch (const Summary::exception&) {
    throw CorruptDataError("its JSON summary has an invalid structure");
}

}  // namespace launchscope::record
