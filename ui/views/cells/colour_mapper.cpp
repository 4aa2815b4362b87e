#include "views/cells/colour_mapper.h"

#include <bit>
#include <cmath>

#include "data/run_limits.h"
#include "scene/description.h"

namespace launchscope::ui {
namespace {

constexpr double kMaxDistinctCells = 16'384;
constexpr double kMaxCellsWithLaneColours = 131'072;
constexpr double kMaxDistinctStripes = 64;
constexpr double kGroupedStripeCount = 16;
constexpr double kMaxDistinctTiles = 1024;
/// The minimum access count of each colour.
constexpr std::array<uint64_t, 8> kAccessCountThresholds{1, 2, 3, 4, 5, 9, 17, 65};

int computeCeilLog2(double factor) {
    return factor <= 1 ? 0 : std::min(31, int(std::ceil(std::log2(factor))));
}

/// Scrambles a colour index. A row has a power-of-two block count, so `number % 8` would give vertically
/// adjacent blocks the same colour.
uint64_t sumOctalDigits(uint64_t number) {
    uint64_t sum = 0;
    for (; number != 0; number /= 8) sum += number % 8;
    return sum;
}

}  // namespace

ColourMapper::ColourMapper(const Scene& scene, ColourMode requestedMode, uint64_t cells, double zoom)
    : result_(scene.result),
      launch_(scene.result.launch),
      theme_(scene.theme),
      requestedMode_(requestedMode),
      mode_(requestedMode),
      nowUs_(scene.getPlayHeadUs()),
      lastSegment_(launch_.segment(launch_.segments - 1)) {
    using enum ColourMode;
    if (requestedMode == Multiprocessor && !result_.blocks) requestedMode_ = mode_ = Block;
    if (mode_ == Multiprocessor || nowUs_) blockTimeline_ = result_.blocks.get();
    isTimelineMissing_ = requestedMode != requestedMode_;
    const double visible = double(cells) / zoom / zoom;
    if ((requestedMode == Thread || requestedMode == Warp || requestedMode == Lane) &&
        visible > kMaxCellsWithLaneColours)
        mode_ = Block;

    const uint64_t threads = mode_ == Block       ? launch_.block.volume()
                             : mode_ == Iteration ? launch_.grid.volume() * launch_.block.volume()
                                                  : launch_.segmentSize;
    const auto stripe = double(std::min(threads, launch_.segmentSize));
    const bool striped =
        mode_ == Block || mode_ == Iteration || mode_ == Segment || (mode_ == Stream && launch_.streams > 1);
    isTiled_ = mode_ == Block && launch_.grid.rank() > 1 && launch_.segments == 1;
    if (isTiled_) {
        shift_ = computeCeilLog2(std::sqrt(visible / stripe / kMaxDistinctTiles));
    } else if (striped && visible > kMaxDistinctCells && visible / stripe > kMaxDistinctStripes) {
        shift_ = computeCeilLog2(double(cells) / zoom / stripe / kGroupedStripeCount);
        if (mode_ == Stream) mode_ = Segment;
    }

    usesRamp_ = mode_ == Thread || mode_ == Lane;
    const uint64_t rampLength =
        mode_ == Lane ? kWarpSize : std::max(launch_.block.volume(), launch_.lastBlock.volume());
    rampStep_ = (uint64_t{255} << 16) / std::max<uint64_t>(1, rampLength - 1);
    for (size_t i = 0; i < ramp_.size(); ++i) ramp_[i] = theme_.getRampColour(double(i) / 255);
}

void ColourMapper::updateBand(ThreadId thread) {
    const ThreadCoordinates coordinates = launch_.locateThread(thread);
    const uint64_t blockBegin = thread - coordinates.thread;
    band_ = {blockBegin, blockBegin + coordinates.segment.block.volume()};
    uint64_t category = getGroup(makeOwnerKey(thread, 0)).value_or(0);
    if (mode_ == ColourMode::Warp || mode_ == ColourMode::Lane) {
        band_ = {thread - coordinates.lane,
                 std::min<uint64_t>(band_.end, uint64_t{thread} - coordinates.lane + kWarpSize)};
    } else if (mode_ == ColourMode::Stream || mode_ == ColourMode::Segment) {
        const uint64_t last =
            std::min<uint64_t>(coordinates.segment.index | ((1U << shift_) - 1), launch_.segments - 1);
        band_.end = launch_.segment(last).threads.end;
    } else if (isTiled_) {
        // Weights of 1, 3 and 5 give a tile a different colour from all its neighbours.
        const Dim3& blockIdx = coordinates.blockIdx;
        category = (blockIdx.x >> shift_) + 3 * (blockIdx.y >> shift_) + 5 * blockIdx.z;
    } else if (mode_ == ColourMode::Block) {
        band_.end = launch_.getBlockThreads(std::min((category + 1) << shift_, launch_.blocks()) - 1).end;
        category = sumOctalDigits(category);
    }
    bandColour_ = theme_.getCategoryColour(category);
}

/// Finds the owner's block with one division, where Launch::locate takes a dozen.
const BlockRun& ColourMapper::getBlockRun(OwnerKey owner) const {
    const ThreadId thread = getOwnerThread(owner);
    const Segment& last = lastSegment_;
    return blockTimeline_
        ->blocks[thread < last.threads.begin ? thread / uint32_t(launch_.block.volume())
                                             : last.firstBlock + ThreadId(thread - last.threads.begin) /
                                                                     uint32_t(last.block.volume())];
}

/// A few blocks get labels and distinct colours. Many blocks get a ramp, which shows the SM order.
bool ColourMapper::hasFewBlocks() const {
    return blockTimeline_->blocks.size() <= kMaxDistinctStripes;
}

QRgb ColourMapper::getBlockRunColour(OwnerKey owner) {
    if (mode_ != ColourMode::Multiprocessor) return applyPlayHead(owner, getThreadColour(owner));
    const uint32_t sm = getBlockRun(owner).multiprocessor;
    return applyPlayHead(owner, hasFewBlocks()
                                    ? theme_.getCategoryColour(sumOctalDigits(sm))
                                    : ramp_[sm * 255 / std::max(1U, blockTimeline_->multiprocessors - 1)]);
}

QRgb ColourMapper::applyPlayHead(OwnerKey owner, QRgb colour) const {
    if (!nowUs_) return colour;
    const BlockRun& run = getBlockRun(owner);
    return run.end <= *nowUs_     ? colour
           : run.begin <= *nowUs_ ? theme_.textColour.rgb()
                                  : theme_.emptyCell.rgb();
}

QRgb ColourMapper::getCountColour(uint64_t accesses) const {
    if (accesses == 0) return theme_.emptyCell.rgb();
    return theme_.getCategoryColour(std::ranges::upper_bound(kAccessCountThresholds, accesses) -
                                    kAccessCountThresholds.begin() - 1);
}

std::optional<uint64_t> ColourMapper::getGroup(OwnerKey owner) const {
    const auto locateOwner = [&] { return launch_.locateThread(getOwnerThread(owner)); };
    switch (mode_) {
        case ColourMode::Block:
            if (isTiled_ && shift_ > 0) return std::nullopt;
            return locateOwner().block >> shift_;
        case ColourMode::Warp: return locateOwner().warp;
        case ColourMode::Multiprocessor: return getBlockRun(owner).multiprocessor;
        case ColourMode::Stream: return locateOwner().segment.stream;
        case ColourMode::Segment: return locateOwner().segment.index >> shift_;
        case ColourMode::Iteration: return getOwnerIteration(owner) >> shift_;
        default: return std::nullopt;
    }
}

/// Returns the count before adjacent groups share a colour. The count of loop iterations is an estimate.
uint64_t ColourMapper::countGroups() const {
    switch (mode_) {
        case ColourMode::Block: return launch_.blocks();
        case ColourMode::Warp: return divideRoundingUp(launch_.block.volume(), kWarpSize);
        case ColourMode::Stream: return std::min(launch_.streams, launch_.segments);
        case ColourMode::Segment: return launch_.segments;
        case ColourMode::Multiprocessor: return blockTimeline_->multiprocessors;
        default: return divideRoundingUp(launch_.segmentSize, launch_.grid.volume() * launch_.block.volume());
    }
}

QString ColourMapper::getLabel(OwnerKey owner) const {
    const uint64_t first = getGroup(owner).value_or(0) << shift_;
    const uint64_t last = std::max(first + 1, std::min(first + (uint64_t{1} << shift_), countGroups())) - 1;
    if (last > first)
        return getColourModeLabel(mode_) +
               formatQString("s {}–{}", formatGroupedInteger(first), formatGroupedInteger(last));
    if (mode_ != ColourMode::Block)
        return getColourModeLabel(mode_) + " " + toQString(formatGroupedInteger(first));
    return toQString(formatFullBlockName(launch_, first));
}

Legend ColourMapper::makeLegend(const QString& values) const {
    Legend legend = makeModeLegend(values);
    if (nowUs_)
        legend.push_back({{theme_.textColour}, toQString("running at " + formatDuration(*nowUs_ / 1e3))});
    if (blockTimeline_) legend.push_back(makeTimeSourceEntry(result_, blockTimeline_->source));
    if (isTimelineMissing_) legend.push_back({{}, "no SM timeline is available", true});
    return legend;
}

Legend ColourMapper::makeModeLegend(const QString& values) const {
    std::vector<QBrush> strip;
    const bool smRamp = mode_ == ColourMode::Multiprocessor && !hasFewBlocks();
    if (usesRamp_ || smRamp || mode_ == ColourMode::Value) {
        for (size_t i = 0; i < ramp_.size(); i += 15) strip.emplace_back(QColor(ramp_[i]));
        const uint64_t last = (smRamp                      ? countGroups()
                               : mode_ == ColourMode::Lane ? kWarpSize
                                                           : launch_.block.volume()) -
                              1;
        return {{strip,
                 getColourModeLabel(mode_) + " " +
                     (usesRamp_ || smRamp ? formatQString("0 to {}", formatGroupedInteger(last)) : values)}};
    }
    if (mode_ == ColourMode::Accesses) {
        Legend legend{{{}, "Accesses"}, {{theme_.emptyCell}, "0"}};
        for (size_t i = 0; i < kAccessCountThresholds.size(); ++i) {
            QString label = QString::number(kAccessCountThresholds[i]);
            if (i + 1 == kAccessCountThresholds.size()) {
                label += "+";
            } else if (kAccessCountThresholds[i + 1] > kAccessCountThresholds[i] + 1) {
                label += formatQString("–{}", kAccessCountThresholds[i + 1] - 1);
            }
            legend.push_back({{QColor(theme_.getCategoryColour(i))}, label});
        }
        return legend;
    }
    const uint64_t colours = divideRoundingUp(countGroups(), uint64_t{1} << shift_);
    if (shift_ == 0 && !isTiled_ && mode_ == requestedMode_ && colours <= theme_.categories.size() &&
        (mode_ != ColourMode::Block || launch_.segments == 1)) {
        Legend legend{
            {{}, getColourModeLabel(mode_).replace(0, 1, getColourModeLabel(mode_).front().toUpper())}};
        for (uint64_t i = 0; i < colours; ++i)
            legend.push_back({{QColor(theme_.getCategoryColour(i))}, QString::number(i)});
        return legend;
    }
    for (uint64_t i = 0; i < std::min<uint64_t>(colours, theme_.categories.size()); ++i)
        strip.emplace_back(QColor(theme_.getCategoryColour(i)));
    const uint64_t side = uint64_t{1} << shift_;
    const QString groupLabel =
        shift_ == 0 ? "1 " + getColourModeLabel(mode_)
        : isTiled_
            ? formatQString("{0}×{0} blocks", side)
            : toQString(formatCount(std::min(side, countGroups()), getColourModeLabel(mode_).toStdString()));
    const bool coarse = mode_ != requestedMode_ || (shift_ > 0 && colours == 1);
    return {{strip, groupLabel + " per colour" +
                        (coarse ? "; zoom in for " + getColourModeLabel(requestedMode_) + "s" : "")}};
}

}  // namespace launchscope::ui
