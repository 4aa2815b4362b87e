#include "remote/server.h"

#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "gpu/source/user_kernel.h"
#include "mutation.h"
#include "remote/frames.h"
#include "serialization/codec.h"

namespace launchscope::remote {
namespace {

using record::Message;
using record::MessageKind;

std::vector<StreamItem> readItems(std::string_view stream, size_t chunk) {
    FrameReader reader(FrameDirection::Reply);
    std::vector<StreamItem> items;
    for (size_t offset = 0; offset < stream.size(); offset += chunk) {
        reader.add(stream.substr(offset, chunk));
        while (const std::optional<StreamItem> item = reader.next()) items.push_back(*item);
    }
    return items;
}

TEST(Frames, AreFoundAmongOtherTextHoweverTheBytesArrive) {
    const record::Packet packet{"{}", "\n@launchscope reply 3\n\r"};
    const std::string frame = encodeFrame(packet, FrameDirection::Reply);
    const std::string echo = encodeFrame(packet, FrameDirection::Request);
    const std::string stream = "Welcome\r\n$ " + formatHandshake() + echo + frame + "note\n" + frame;
    for (const size_t chunk : {1, 7, 10'000}) {
        const std::vector<StreamItem> items = readItems(stream, chunk);
        ASSERT_EQ(items.size(), 6);
        EXPECT_EQ(std::tie(items[0].bytes, items[2].kind, items[4].bytes),
                  std::tuple("Welcome", StreamItem::Kind::Handshake, "note"));
        EXPECT_EQ(record::unpack(items[3].bytes), packet);
        EXPECT_EQ(record::unpack(items[5].bytes), packet);
    }
}

TEST(Frames, AreShortPrintableLinesThatSurviveLabelsAndTerminals) {
    std::mt19937 random(1);
    for (const size_t byteCount : {0, 1, 2, 3, 700, 701, 702, 50'000}) {
        record::Packet packet{"{}", std::string(byteCount, 0)};
        std::ranges::generate(packet[1], [&] { return static_cast<char>(random()); });
        std::istringstream lines(encodeFrame(packet, FrameDirection::Reply));
        std::string stream;
        for (std::string line; std::getline(lines, line);) {
            EXPECT_LT(line.size(), 1024);
            EXPECT_TRUE(std::ranges::all_of(line, [](char byte) { return byte >= ' ' && byte < '~'; }));
            stream += "12: " + line + "\r\r\n";
        }
        EXPECT_EQ(record::unpack(readItems(stream, 4096).back().bytes), packet) << byteCount;
    }
}

TEST(Messages, CarryEachArrayOnceAndOutputsAsTheirChanges) {
    Engine engine;
    record::Encoder encoder;
    record::Decoder decoder;
    const std::string squares = replaceFirst(kCopyKernel, "= in[i]", "= in[i] * in[i]");
    std::vector<LaunchResult> results;
    std::vector<size_t> sizes;
    for (const char* block : {"128", "256"}) {
        results.push_back(engine.run(makeFileRequest(squares, "100000", block)));
        const record::Packet packet = encoder.encode({.result = results.back()});
        sizes.push_back(encodeFrame(packet, FrameDirection::Reply).size());
        const TypedArray values = decoder.decode(packet).result->trace->buffers.at(1).values;
        EXPECT_EQ(values.number(99'999), results.back().trace->buffers.at(1).values.number(99'999));
    }
    EXPECT_GT(sizes[0], 300'000);
    EXPECT_LT(sizes[1], 3'000);
}

TEST(Messages, TheDecoderReleasesObjectsThatExpireAtTheEncoder) {
    record::Encoder encoder;
    record::Decoder decoder;
    Request request{.inputs = {std::make_shared<DataFile>(DataFile{"a", {1}, {2}})}};
    const std::weak_ptr weakFile = decoder.decode(encoder.encode({.request = request})).request->inputs.at(0);
    EXPECT_EQ(decoder.decode(encoder.encode({.request = request})).request->inputs.at(0), weakFile.lock());
    request.inputs.clear();
    decoder.decode(encoder.encode({.request = request}));
    EXPECT_TRUE(weakFile.expired());
}

TEST(Messages, AReplyRefersToTheFilesOfItsRequest) {
    const Message requestMessage{
        .taskId = 4, .request = Request{.expected = std::make_shared<DataFile>(DataFile{"a", {1}, {2}})}};
    const std::vector<DataFilePtr> files = record::listDataFiles(requestMessage);
    const record::Packet packet = record::Encoder().encode(requestMessage, files);
    EXPECT_EQ(packet.size(), 1) << "No table of values follows the summary.";
    EXPECT_EQ(record::Decoder().decode(packet, {{3, {}}, {4, files}}).request, requestMessage.request);
    EXPECT_THROW(record::Decoder().decode(packet, {{3, files}}), record::CorruptDataError);
    EXPECT_THROW(record::Decoder().decode(packet, {{4, {}}}), record::CorruptDataError);
}

TEST(Server, ExitsCleanlyOnAnyCorruptStream) {
    const Request request{.n = Dim3{100}, .inputs = {std::make_shared<DataFile>(DataFile{"a", {1}, {2}})}};
    const record::Packet packet =
        record::Encoder().encode({.kind = MessageKind::Run, .taskId = 1, .request = request});
    const Runner idle{
        [](const TaskControl&) { return Machine(); },
        [](const Request&, const TaskControl&, const Engine::Publish&) { return LaunchResult(); }};
    Mutator mutator(5);
    int rejectedCount = 0;
    for (int iteration = 0; iteration < getIterationCount(400); ++iteration) {
        record::Packet changed = packet;
        std::string& section = changed[mutator.getRandomBelow(changed.size())];
        if (iteration % 2 == 0) section = mutator.mutate(section);
        std::string input = encodeFrame(changed, FrameDirection::Request);
        if (iteration % 2 != 0) input = mutator.mutate(input);
        std::string output;
        try {
            serve(idle, {[&] { return std::exchange(input, {}); },
                         [&](std::string_view bytes) { output += bytes; }});
        } catch (const record::CorruptDataError&) {
            ++rejectedCount;
        }
        EXPECT_THAT(output, testing::StartsWith(formatHandshake()));
    }
    EXPECT_GT(rejectedCount, 100);
}

}  // namespace
}  // namespace launchscope::remote
