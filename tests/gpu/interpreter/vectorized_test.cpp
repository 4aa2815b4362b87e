#include <algorithm>
#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

/// Returns the bit patterns of boundary values, both of `Float` and of integers of its size.
template <class Float>
std::vector<uint64_t> makeEdgeWords() {
    using Limits = std::numeric_limits<Float>;
    std::vector<uint64_t> words{2,  7,    8,    15,   16,    31,     32,     33,    63,
                                64, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xffff};
    for (const Float value :
         {Float(0), Float(0.5), Float(1), Float(1.5), Float(0x1p31), Float(0x1p32), Float(0x1p127),
          Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
        words.insert(words.end(), {toWord(value), toWord(-value)});
    }
    constexpr Word<Float> kAllOnes = ~Word<Float>{0};
    words.insert(words.end(), {kAllOnes, kAllOnes - 1, kAllOnes >> 1, kAllOnes >> 4 * sizeof(Float)});
    return words;
}

/// Returns every combination of edge words for the sources of `handler`.
std::vector<Words> makeSourceCombinations(const VectorizedHandler& handler) {
    std::vector<Words> combinations(1);
    for (size_t index = 0; index < handler.sources.size(); ++index) {
        const auto words =
            handler.sources[index] == Storage::Wide ? makeEdgeWords<double>() : makeEdgeWords<float>();
        for (Words sources : std::exchange(combinations, {})) {
            for (const uint64_t word : words) {
                sources[index] = word;
                combinations.push_back(sources);
            }
        }
    }
    return combinations;
}

/// x86 propagates the payload of the first NaN operand, and the compiler may commute operands.
bool isEitherNanPayload(const Words& sources, uint64_t actual, uint64_t expected) {
    const auto isQuietSource = [&](uint64_t result) {
        return std::isnan(fromWord<double>(result)) && std::ranges::contains(sources, result);
    };
    return isQuietSource(actual) && isQuietSource(expected);
}

void expectScalarResults(const VectorizedHandler& handler, Mask mask) {
    constexpr uint32_t kRegisterBytes = sizeof(Lanes<uint64_t>);
    alignas(64) std::array<std::byte, 5 * kRegisterBytes> registerFile{};
    Warp warp{.liveLanes = kAllLanes, .registerFile = registerFile.data()};
    Op op{.result = {4 * kRegisterBytes, handler.result}};
    for (uint32_t index = 0; index < handler.sources.size(); ++index)
        op.sources[index] = {index * kRegisterBytes, handler.sources[index]};

    const std::vector<Words> combinations = makeSourceCombinations(handler);
    for (size_t first = 0; first < combinations.size(); first += kWarpSize) {
        const auto getSources = [&](uint32_t lane) {
            return combinations[(first + lane) % combinations.size()];
        };
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            for (size_t index = 0; index < handler.sources.size(); ++index)
                warp.writeRegister(op.sources[index], lane, getSources(lane)[index]);
            warp.writeRegister(op.result, lane, 1);
        }
        handler.vectorForm(op, warp, mask);
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            const Words sources = getSources(lane);
            const uint64_t actual = warp.readRegister(op.result, lane);
            const uint64_t expected = hasLane(mask, lane) ? handler.scalarForm(sources) : 1;
            if (actual == expected || isEitherNanPayload(sources, actual, expected)) continue;
            FAIL() << handler.name << std::hex << " gives " << actual << " instead of " << expected << " for "
                   << sources[0] << ", " << sources[1] << ", " << sources[2];
        }
    }
}

TEST(VectorizedHandlers, EqualTheirScalarFormsOnEdgeValues) {
    EXPECT_GT(getVectorizedHandlers().size(), 80);
    for (const VectorizedHandler& handler : getVectorizedHandlers()) {
        for (const Mask mask : {kAllLanes, Mask{0x9e3779b9}}) expectScalarResults(handler, mask);
    }
}

}  // namespace
}  // namespace launchscope::interpreter
