#include "support/parse.h"

#include <gmock/gmock.h>

#include "data/launch_format.h"
#include "data/launch_parse.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ParseCount, ReadsCountsAsPeopleTypeThem) {
    const std::pair<const char*, uint64_t> cases[] = {
        {"0", 0},           {"1000", 1000},      {"1,000", 1000},     {" 1 000 000 ", 1'000'000},
        {"1e6", 1'000'000}, {"1E3", 1000},       {"2^22", 4'194'304}, {"4M", 4'000'000},
        {"4Mi", 4'194'304}, {"4 mi", 4'194'304}, {"1.5k", 1500},      {"1.1M", 1'100'000},
        {"2**10", 1024},    {"1Gi", 1U << 30},   {"2.5e3", 2500}};
    for (const auto& [text, count] : cases) EXPECT_EQ(parseCount(text), count) << text;
}

TEST(ParseCount, QuotesWhatItCannotRead) {
    for (const char* text :
         {"", "-5", "1,00", "16,16", "0,100", "ten", "1.5", "1.000", "2^99", "1e999", "4MB", "1e-3"}) {
        EXPECT_THAT([&] { parseCount(text); },
                    ThrowsMessage<InputError>(HasSubstr(formatText("\"{}\"", text))));
    }
    EXPECT_THROW(parseCount(std::string(100'000, '1')), InputError);
}

TEST(ParseDim3, ReadsOneToThreeDimensions) {
    EXPECT_EQ(parseDim3("1,024"), (Dim3{1024}));
    EXPECT_EQ(parseDim3("76 X 62"), (Dim3{76, 62}));
    EXPECT_EQ(parseDim3("8×8×2^2"), (Dim3{8, 8, 4}));
    for (const char* text : {"16x", "x16", "1x2x3x4", "4xx4"})
        EXPECT_THROW(parseDim3(text), InputError) << text;
}

TEST(ParseDim3, ReadsBackWhatIsFormatted) {
    for (const Dim3& size : {Dim3{4'194'304}, Dim3{1024, 768}, Dim3{1, 1, 64}}) {
        EXPECT_EQ(parseDim3(formatSize(size)), size);
    }
}

TEST(ParseGrid, KnowsAuto) {
    EXPECT_FALSE(parseGrid(" Auto").blocks);
    EXPECT_EQ(parseGrid("5x4").blocks, (Dim3{5, 4}));
}

}  // namespace
}  // namespace launchscope
