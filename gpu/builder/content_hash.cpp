#include "builder/content_hash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr size_t kHashBlockBytes = 64;
using HashState = std::array<uint32_t, 8>;

/// FIPS 180-4 defines these as the fractions of the square and cube roots of the first primes.
struct HashConstants {
    HashState initialState{};
    std::array<uint32_t, 64> rounds{};

    HashConstants() {
        const auto getFractionBits = [](double root) {
            return static_cast<uint32_t>(std::ldexp(root - std::floor(root), 32));
        };
        for (size_t candidate = 2, index = 0; index < rounds.size(); ++candidate) {
            size_t divisor = 2;
            while (candidate % divisor != 0) ++divisor;
            if (divisor != candidate) continue;
            if (index < initialState.size()) initialState[index] = getFractionBits(std::sqrt(candidate));
            rounds[index++] = getFractionBits(std::cbrt(candidate));
        }
    }
};

void compressBlock(HashState& state, std::string_view block, const HashConstants& constants) {
    std::array<uint32_t, 64> words{};
    for (size_t i = 0; i < kHashBlockBytes; ++i)
        words[i / 4] = words[i / 4] << 8 | static_cast<uint8_t>(block[i]);
    for (size_t i = 16; i < words.size(); ++i) {
        const uint32_t x = words[i - 15];
        const uint32_t y = words[i - 2];
        words[i] = words[i - 16] + (std::rotr(x, 7) ^ std::rotr(x, 18) ^ x >> 3) + words[i - 7] +
                   (std::rotr(y, 17) ^ std::rotr(y, 19) ^ y >> 10);
    }
    HashState working = state;
    for (size_t i = 0; i < words.size(); ++i) {
        const auto [a, b, c, d, e, f, g, h] = working;
        const uint32_t first = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                               ((e & f) ^ (~e & g)) + constants.rounds[i] + words[i];
        const uint32_t second =
            (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        working = {first + second, a, b, c, d + first, e, f, g};
    }
    for (size_t i = 0; i < state.size(); ++i) state[i] += working[i];
}

}  // namespace

std::string computeSha256(std::string_view bytes) {
    static const HashConstants constants;
    HashState state = constants.initialState;
    const uint64_t bitCount = bytes.size() * 8;
    for (; bytes.size() >= kHashBlockBytes; bytes.remove_prefix(kHashBlockBytes))
        compressBlock(state, bytes, constants);
    std::string tail = std::string(bytes) + '\x80';
    while ((tail.size() + sizeof bitCount) % kHashBlockBytes != 0) tail += '\0';
    for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(bitCount >> shift);
    for (size_t offset = 0; offset < tail.size(); offset += kHashBlockBytes)
        compressBlock(state, std::string_view(tail).substr(offset), constants);
    std::string digest;
    for (const uint32_t word : state) digest += formatText("{:08x}", word);
    return digest;
}

std::string hashParts(std::span<const std::string> parts) {
    std::string bytes;
    for (const std::string& part : parts) bytes.append(toString(part.size())).append(":").append(part);
    return computeSha256(bytes);
}

}  // namespace launchscope::builder
