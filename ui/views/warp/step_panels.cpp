#include "views/warp/step_panels.h"

#include <bit>

namespace launchscope::ui {
namespace {

/// With more requests, only shared memory is shown, because mapping the buffers would make each step slow.
constexpr size_t kMaxMappedRequests = 8192;

struct StepColours {
    explicit StepColours(const Theme& theme)
        : earlier(blendColours(theme.surface, theme.accent, 0.3)),
          loaded(theme.accent),
          stored(theme.getCategoryColour(1)),
          both(theme.getCategoryColour(3)) {}

    QColor earlier;
    QColor loaded;
    QColor stored;
    QColor both;

    /// Returns a cell's colour after an access of `kind`. `before` is invalid if the cell has no recent
    /// access.
    QColor getColourAfter(const QColor& before, AccessKind kind) const {
        const QColor& now = kind == AccessKind::Read ? loaded : kind == AccessKind::Write ? stored : both;
        return before.isValid() && before != now ? both : now;
    }
};

struct MappedAccess {
    const WarpEvent* event = nullptr;
    size_t step = 0;
};

/// The end of the block counts as a barrier.
bool isAtBarrier(const BlockLog& log, size_t completedSteps) {
    return completedSteps != 0 &&
           (completedSteps == log.steps.size() || log.steps[completedSteps - 1].barrier);
}

/// Returns the accesses to mapped memory in the first `completedSteps` steps, in execution order, which
/// determines the results of atomics. If a loop repeats an access, only the last is kept.
std::vector<MappedAccess> getMappedAccesses(const Scene& scene, const BlockLog& log, size_t completedSteps) {
    const size_t buffers = log.accesses.size() <= kMaxMappedRequests ? scene.result.trace->buffers.size() : 0;
    std::vector<MappedAccess> all;
    std::map<std::tuple<uint32_t, uint32_t, uint32_t, uint64_t>, size_t> indexByKey;
    for (size_t step = 0; step < completedSteps; ++step) {
        for (const uint32_t number : log.steps[step].events) {
            const WarpEvent& event = log.events[number];
            if (event.kind != WarpEvent::Kind::Access || event.lanes == 0) continue;
            const WarpAccess& access = log.accesses[event.access];
            if (access.memory >= buffers && log.memories[access.memory].space != MemorySpace::Shared)
                continue;
            const auto [before, first] =
                indexByKey.try_emplace({event.instruction, access.memory, event.lanes,
                                        access.offsets[std::countr_zero(event.lanes)]},
                                       all.size());
            if (first || log.accesses[all[before->second].event->access].offsets != access.offsets) {
                before->second = all.size();
                all.emplace_back();
            }
            all[before->second] = {&event, step};
        }
    }
    std::ranges::sort(all, {}, &MappedAccess::event);
    return all;
}

/// Returns a blank panel for each memory that the block accesses in any step, so that the layout is fixed
/// while stepping.
std::map<uint32_t, MemoryPanel> makeBlankPanels(const Scene& scene, const BlockLog& log) {
    const std::vector<TracedBuffer>& buffers = scene.result.trace->buffers;
    std::map<uint32_t, std::vector<IndexRange>> accessed;
    for (const MappedAccess& mapped : getMappedAccesses(scene, log, log.steps.size())) {
        const WarpAccess& access = log.accesses[mapped.event->access];
        std::vector<IndexRange>& ranges = accessed[access.memory];
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            if (!mapped.event->has(lane)) continue;
            const IndexRange range = log.getAccessedElements(access, lane);
            if (ranges.empty() || range.begin < ranges.back().begin || range.begin > ranges.back().end)
                ranges.push_back(range);
            ranges.back().end = std::max(ranges.back().end, range.end);
        }
    }
    std::map<uint32_t, MemoryPanel> panels;
    const Dim3& block = scene.result.launch.block;
    for (auto& [memory, ranges] : accessed) {
        if (memory < buffers.size()) {
            panels[memory] = makeMemoryPanel(buffers[memory], IndexSet(std::move(ranges)));
            continue;
        }
        const uint64_t end = std::ranges::max(ranges, {}, &IndexRange::end).end;
        const uint64_t columns = std::min<uint64_t>(end, block.rank() > 1 ? block.x : end <= 256 ? 16 : 32);
        panels[memory] = {toQString(log.memories[memory].name) + " (shared)",
                          columns,
                          {0, columns},
                          {0, divideRoundingUp(end, columns)},
                          end};
    }
    return panels;
}

/// If `colours` is null, only the values are updated.
void markAccess(MemoryPanel& panel, const BlockLog& log, const WarpEvent& event, const StepColours* colours) {
    const WarpAccess& access = log.accesses[event.access];
    const size_t scalars = access.stored.size() / kWarpSize;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        const IndexRange range = event.has(lane) ? log.getAccessedElements(access, lane) : IndexRange();
        for (uint64_t i = 0; i < range.size(); ++i) {
            MemoryPanel::Cell& cell = panel.cells[range.begin + i];
            if (colours) cell.colour = colours->getColourAfter(cell.colour, access.kind);
            if (scalars != 0)
                cell.value =
                    scalars == range.size() ? std::optional(access.stored[lane * scalars + i]) : std::nullopt;
        }
    }
}

}  // namespace

std::vector<MemoryPanel> makeStepPanels(const Scene& scene, const BlockLog& log, size_t completedSteps) {
    const StepColours colours(scene.theme);
    std::map<uint32_t, MemoryPanel> panels = makeBlankPanels(scene, log);
    const size_t recent = isAtBarrier(log, completedSteps) ? findAdjacentBarrier(log, completedSteps, false)
                                                           : completedSteps - 1;
    for (const MappedAccess& mapped : getMappedAccesses(scene, log, completedSteps)) {
        const WarpAccess& access = log.accesses[mapped.event->access];
        markAccess(panels[access.memory], log, *mapped.event, mapped.step >= recent ? &colours : nullptr);
    }
    std::vector<MemoryPanel> all;
    all.reserve(panels.size());
    for (auto& entry : panels) {
        for (auto& cell : entry.second.cells) {
            if (!cell.second.colour.isValid()) cell.second.colour = colours.earlier;
        }
        all.push_back(std::move(entry.second));
    }
    return all;
}

Legend makeStepLegend(const Theme& theme, const BlockLog& log, size_t completedSteps) {
    const StepColours colours(theme);
    const char* when = !isAtBarrier(log, completedSteps)                      ? "This step:"
                       : findAdjacentBarrier(log, completedSteps, false) == 0 ? "So far:"
                                                                              : "Since the last barrier:";
    return {{{}, when},
            {{colours.loaded}, "loaded"},
            {{colours.stored}, "stored"},
            {{colours.both}, "both"},
            {{colours.earlier}, "earlier"}};
}

}  // namespace launchscope::ui
