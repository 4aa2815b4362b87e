#include "serialization/stored_array.h"

#include <cmath>
#include <cstring>

#include "data/dim3.h"
#include "execution/fills.h"
#include "support/parallel.h"

namespace launchscope::record {
namespace {

constexpr uint64_t kChunkElements = uint64_t{1} << 15;
constexpr uint32_t kMaxSeed = 16;
constexpr uint32_t kSampleCount = 128;
constexpr size_t kMaxTermCount = 3;

/// Zeros compress well, so a few of them among other values are not worth a range of their own.
constexpr uint64_t kMinZeroGap = 64;

/// Integers wrap. A NaN sum becomes zero, because its bits differ between processors.
template <class T>
T addWrapping(T left, T right) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(left + right) ? 0 : left + right;
    } else {
        return static_cast<T>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
    }
}

template <class T>
void computeBase(const StoredArray& stored, IndexRange range, T* to) {
    const auto first = static_cast<uint32_t>(range.begin);
    const auto count = static_cast<uint32_t>(range.size());
    const uint32_t seed = stored.seed;
    switch (stored.base) {
        case Base::Zeros: std::fill_n(to, count, T{}); break;
        case Base::Ramp:
            for (uint32_t i = 0; i < count; ++i) to[i] = static_cast<T>(range.begin + i);
            break;
        case Base::Random:
            for (uint32_t i = 0; i < count; ++i) {
                to[i] = std::is_floating_point_v<T>
                            ? static_cast<T>(generateRandomFloat(first + i, seed))
                            : static_cast<T>(generateRandomBits(first + i, seed) % 100);
            }
            break;
        case Base::Sum:
            std::copy_n(stored.terms.front().array->as<T>().data() + first, count, to);
            for (const TypedArray& term : std::span(stored.terms).subspan(1)) {
                const T* from = term.array->as<T>().data() + first;
                for (uint32_t i = 0; i < count; ++i) to[i] = addWrapping(to[i], from[i]);
            }
            break;
    }
}

template <class T>
bool haveSameBits(const T* left, const T* right, uint64_t count = 1) {
    return std::memcmp(static_cast<const void*>(left), right, count * sizeof(T)) == 0;
}

/// Copies come first, since the reader then shares the array.
std::vector<StoredArray> listCandidates(const TypedArray& values, std::vector<TypedArray> earlier) {
    std::erase_if(earlier, [&](const TypedArray& left) {
        return left.type != values.type || left.size() != values.size();
    });
    std::vector<StoredArray> candidates;
    const auto add = [&](Base base, uint32_t seed = 0, std::vector<TypedArray> terms = {}) {
        candidates.push_back({values.type, values.size(), base, seed, std::move(terms)});
    };
    for (size_t terms = 1; terms <= kMaxTermCount; ++terms) {
        for (auto end = earlier.end(); end - earlier.begin() >= std::ptrdiff_t(terms); --end)
            add(Base::Sum, 0, {end - std::ptrdiff_t(terms), end});
    }
    for (uint32_t seed = 0; seed <= kMaxSeed; ++seed) add(Base::Random, seed);
    add(Base::Ramp);
    return candidates;
}

/// Counts, in a sample, the non-zero elements that differ from the base, and all elements that differ.
template <class T>
std::pair<uint32_t, uint32_t> estimateCost(const StoredArray& stored, std::span<const T> values) {
    std::pair<uint32_t, uint32_t> cost;
    for (uint32_t sample = 0; sample < kSampleCount && !values.empty(); ++sample) {
        const uint64_t index = generateRandomBits(sample, 0) % values.size();
        T baseValues{};
        computeBase(stored, {index, index + 1}, &baseValues);
        if (haveSameBits(&baseValues, &values[index])) continue;
        cost.first += values[index] != T{} ? 1 : 0;
        ++cost.second;
    }
    return cost;
}

template <class T>
IndexSet findDifferingElements(const StoredArray& stored, std::span<const T> values) {
    std::vector<IndexSet> found(divideRoundingUp(values.size(), kChunkElements) + 1);
    const uint64_t minGap = stored.base == Base::Zeros ? kMinZeroGap : 0;
    parallelForChunks(values.size(), kChunkElements, {}, [&](IndexRange chunk) {
        std::vector<T> baseValues(chunk.size());
        computeBase(stored, chunk, baseValues.data());
        if (baseValues.empty() || haveSameBits(baseValues.data(), &values[chunk.begin], chunk.size())) return;
        IndexSet& set = found[chunk.begin / kChunkElements];
        for (uint64_t i = chunk.begin, end = i; i < chunk.end; ++i) {
            if (haveSameBits(&baseValues[i - chunk.begin], &values[i])) continue;
            set.append({i - end < minGap ? end : i, i + 1});
            end = i + 1;
        }
    });
    IndexSet differing;
    for (const IndexSet& set : found) {
        for (const IndexRange& range : set.ranges()) differing.append(range);
    }
    return differing;
}

template <class T>
StoredArray storeAs(const TypedArray& values, const std::vector<TypedArray>& earlier) {
    const std::span<const T> elements = values.array->as<T>();
    StoredArray stored{values.type, values.size()};
    auto minCost = estimateCost(stored, elements);
    const uint32_t maxUsefulCost = minCost.first / 2;  // Accidental matches would only fragment the values.
    for (StoredArray& candidate : listCandidates(values, earlier)) {
        const auto cost = estimateCost(candidate, elements);
        if (cost.first > maxUsefulCost || cost >= minCost) continue;
        minCost = cost;
        stored = std::move(candidate);
    }
    stored.differing = findDifferingElements(stored, elements);
    stored.values.reserve(stored.differing.count() * sizeof(T));
    for (const IndexRange& range : stored.differing.ranges()) {
        const auto bytes = std::as_bytes(elements.subspan(range.begin, range.size()));
        stored.values.insert(stored.values.end(), bytes.begin(), bytes.end());
    }
    return stored;
}

}  // namespace

StoredArray storeArray(const TypedArray& values, const std::vector<TypedArray>& earlier) {
    return visitType(values.type, [&]<class T>(T) { return storeAs<T>(values, earlier); });
}

void restoreArray(const StoredArray& stored, HostArray& array) {
    visitType(stored.type, [&]<class T>(T) {
        parallelForChunks(stored.count, kChunkElements, {}, [&](IndexRange chunk) {
            computeBase(stored, chunk, array.as<T>().data() + chunk.begin);
        });
    });
    const size_t width = getElementSize(stored.type);
    const std::byte* from = stored.values.data();
    for (const IndexRange& range : stored.differing.ranges()) {
        std::copy_n(from, range.size() * width, array.data() + range.begin * width);
        from += range.size() * width;
    }
}

}  // namespace launchscope::record
