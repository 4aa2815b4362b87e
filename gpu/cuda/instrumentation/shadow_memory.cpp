#include "cuda/instrumentation/shadow_memory.h"

#include <numeric>

#include <tbb/parallel_for.h>

#include "compiler/embedded_kernel.h"
#include "support/host_array.h"
#include "support/index_set.h"

namespace launchscope::cuda {
namespace {

constexpr uint64_t kTileGranules = kTileUnits / kLanes;
constexpr uint64_t kWarpsPerBlock = 4;

/// Heads are much larger than the compressed runs, so they are downloaded in batches.
constexpr uint64_t kHeadsPerBatch = uint64_t{1} << 19;
constexpr uint64_t kHeadsPerChunk = uint64_t{1} << 13;

/// Returns the end of a range of tiles that starts at `first` and has about `heads` heads. It is at most
/// `end`.
uint32_t findBatchEnd(const std::vector<U32>& offsets, uint32_t first, uint32_t end, uint64_t heads) {
    return std::lower_bound(offsets.begin() + first + 1, offsets.begin() + end, offsets[first] + heads) -
           offsets.begin();
}

AccessRunList assembleRuns(uint32_t layerTile, IndexRange tiles, const std::vector<U32>& offsets,
                           std::span<const RunHead> heads) {
    AccessRunList runs;
    for (uint32_t tile = tiles.begin; tile < tiles.end; ++tile) {
        const auto tileHeads =
            heads.subspan(offsets[tile] - offsets[tiles.begin], offsets[tile + 1] - offsets[tile]);
        for (size_t i = 0; i < tileHeads.size(); ++i) {
            const RunHead& head = tileHeads[i];
            runs.append(
                {.first = (tile - layerTile) * kTileUnits + head.unit,
                 .length = (i + 1 < tileHeads.size() ? tileHeads[i + 1].unit : kTileUnits) - head.unit,
                 .start = {head.lowest, head.highest, head.count},
                 .lowestStep = head.lowestStep,
                 .highestStep = head.highestStep});
        }
    }
    runs.shrink();
    return runs;
}

std::vector<AccessRunList> downloadRuns(const std::vector<TileRange>& layers, const std::vector<U32>& offsets,
                                        CUdeviceptr address) {
    std::vector<std::vector<AccessRunList>> chunks(layers.size());
    HostArray heads(std::min<uint64_t>(offsets.back(), kHeadsPerBatch + kTileUnits) * sizeof(RunHead));
    const auto tiles = static_cast<uint32_t>(offsets.size() - 1);
    for (uint32_t first = 0, end = 0; first < tiles; first = end) {
        end = findBatchEnd(offsets, first, tiles, kHeadsPerBatch);
        LAUNCHSCOPE_CU(cuMemcpyDtoH, heads.data(), address + uint64_t{offsets[first]} * sizeof(RunHead),
                       (offsets[end] - offsets[first]) * sizeof(RunHead));
        std::vector<std::pair<size_t, IndexRange>> parts;
        for (size_t i = 0; i < layers.size(); ++i) {
            const uint32_t last = std::min(end, layers[i].first + layers[i].count);
            for (uint32_t tile = std::max(first, layers[i].first); tile < last;
                 tile = parts.back().second.end)
                parts.push_back({i, {tile, findBatchEnd(offsets, tile, last, kHeadsPerChunk)}});
        }
        std::vector<AccessRunList> partRuns(parts.size());
        tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
            const auto& [layer, range] = parts[i];
            partRuns[i] = assembleRuns(layers[layer].first, range, offsets,
                                       heads.as<RunHead>().subspan(offsets[range.begin] - offsets[first]));
        });
        for (size_t i = 0; i < parts.size(); ++i) chunks[parts[i].first].push_back(std::move(partRuns[i]));
    }
    std::vector<AccessRunList> runs;
    runs.reserve(layers.size());
    for (std::vector<AccessRunList>& layer : chunks)
        runs.push_back(AccessRunList::concatenate(std::move(layer)));
    return runs;
}

}  // namespace

ShadowMemory::ShadowMemory()
    : module_(std::string(getEmbeddedKernel("compaction").ptx)),
      countRuns_(module_.getFunction("countRuns")),
      emitRuns_(module_.getFunction("emitRuns")) {}

uint64_t ShadowMemory::computeRequiredBytes(uint64_t tiles) {
    return tiles * (kTileUnits * sizeof(Granule) + kTileGranules * (sizeof(Granule) + 1));
}

Shadow ShadowMemory::beginRun(uint32_t tiles) {
    if (memory_.reserve(computeRequiredBytes(tiles)) || !isZeroed_) memory_.zero();
    isZeroed_ = false;
    const uint64_t units = uint64_t{tiles} * kTileUnits;
    Shadow shadow{.invertedLowest = memory_.getAddress()};
    shadow.highest = shadow.invertedLowest + units * sizeof(U64);
    shadow.count = shadow.highest + units * sizeof(U32);
    shadow.granules = shadow.count + units * sizeof(U32);
    shadow.scattered = shadow.granules + units / kLanes * sizeof(Granule);
    tileHeads_.reserve(tiles * sizeof(U32));
    compaction_ = {.shadow = shadow, .tileHeads = tileHeads_.getAddress(), .tiles = tiles};
    return shadow;
}

std::vector<AccessRunList> ShadowMemory::collectRuns(const std::vector<TileRange>& layers) {
    if (compaction_.tiles == 0) return {};
    const auto runPass = [&](CUfunction pass, const Event& before, const Event& after) {
        before.record();
        launchInternalKernel(pass, divideRoundingUp(compaction_.tiles, kWarpsPerBlock),
                             kWarpsPerBlock * kLanes, compaction_);
        after.record();
    };
    runPass(countRuns_, countStart_, countEnd_);
    std::vector<U32> offsets = download<U32>(compaction_.tileHeads, compaction_.tiles);
    const uint64_t total = std::accumulate(offsets.begin(), offsets.end(), uint64_t{0});
    if (total > std::numeric_limits<U32>::max()) throw std::bad_alloc();
    offsets.push_back(0);
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), U32{0});

    heads_.reserve(total * sizeof(RunHead));
    compaction_.heads = heads_.getAddress();
    LAUNCHSCOPE_CU(cuMemcpyHtoDAsync, compaction_.tileHeads, offsets.data(), compaction_.tiles * sizeof(U32),
                   nullptr);
    runPass(emitRuns_, emitStart_, emitEnd_);
    std::vector<AccessRunList> runs = downloadRuns(layers, offsets, compaction_.heads);
    isZeroed_ = true;
    return runs;
}

}  // namespace launchscope::cuda
