#include "views/catalogue.h"

#include "views/blocks/block_figure.h"
#include "views/index/index_figure.h"
#include "views/occupancy/occupancy_figure.h"
#include "views/program/program_figure.h"
#include "views/sweep/sweep_figure.h"
#include "views/table/table_figure.h"
#include "views/threads/thread_figure.h"
#include "views/timeline/stream_figure.h"
#include "views/timing/timing_figure.h"
#include "views/warp/warp_figures.h"

namespace launchscope::ui {

std::vector<const Figure*> getTabFigures() {
    return {&getTimingFigure(),    &getStreamFigure(), &getBlockFigure(),  &getSweepFigure(),
            &getOccupancyFigure(), &getWarpFigure(),   &getStepsFigure(),  &getReadsFigure(),
            &getTraceTable(),      &getPrintfTable(),  &getProgramFigure()};
}

std::vector<const Figure*> getAllFigures() {
    std::vector<const Figure*> figures = getTabFigures();
    figures.insert(figures.begin(), {&getIndexFigure(), &getThreadFigure()});
    return figures;
}

const Figure* findFigure(std::string_view name) {
    for (const Figure* figure : getAllFigures()) {
        if (figure->getName() == name) return figure;
    }
    return nullptr;
}

}  // namespace launchscope::ui
