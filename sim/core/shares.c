#include "core/shares.h"

#define OPERATOR_INFO(name, run, sums, peaks, kit) \
    {#name, #name "_pass", #kit, run, sums, peaks, {kit(ROLE_ID) ROLE_COUNT}},
const operator_info operators[OPERATOR_COUNT] = {ALL_OPERATORS(OPERATOR_INFO)};

#define CHECK_TOTALS(name, run, sums, peaks, kit) \
    _Static_assert((sums) + (peaks) <= MAX_TOTALS, #name);
ALL_OPERATORS(CHECK_TOTALS)

/* On a GPU, work-items take more runs until a launch has about this many full groups: enough to
 * keep it evenly busy, fewer where each group leaves partial sums, and fewest where it leaves peaks
 * too. */
enum { PLAIN_GROUPS = 16384, SUMMING_GROUPS = 4096, MEASURING_GROUPS = 512, MOST_RUNS = 16 };

/* On a CPU, a work-item takes about this many cells: enough to hide the cost of starting it. */
enum { CELLS_PER_BATCH = 8192 };

/* Tiles for each compute unit. Those of the finest level are slower where they meet an obstacle, so
 * it takes several to even out. */
enum { FINEST_TILES = 4, COARSE_TILES = 1 };

static size_t divide_up(size_t value, size_t by)
{
    return (value + by - 1) / by;
}

static int axis_of(const solver *s, int rank)
{
    return grid_memory_axis(&(billow_grid){.flat_axis = s->variant.flat_axis}, rank);
}

static size_t count_groups(const shares *work, const size_t group[3])
{
    size_t groups = 1;
    for (int rank = 0; rank < 3; rank++)
        groups *= divide_up(work->items[rank], group[rank]);
    return groups;
}

static shares share_rows(const job *j, const size_t extent[3])
{
    if (extent[0] == 0)
        return (shares){.batch = 1};
    const size_t per_visit = j->pass.per_visit > 0 ? (size_t)j->pass.per_visit : 1;
    const size_t batch = divide_up(CELLS_PER_BATCH, extent[0] * per_visit);
    return (shares){.items = {divide_up(extent[1] * extent[2], batch), 1, 1}, .batch = batch};
}

static shares share_runs(const solver *s, const job *j, const size_t extent[3],
                         const size_t group[3])
{
    const operator_info *op = &operators[j->pass.op];
    const int along = IS_SWEEP(j->pass.op) ? j->pass.op - OP_advect_x : axis_of(s, 2);
    shares work = {0};
    for (int rank = 0; rank < 3; rank++)
        work.items[rank] = divide_up(extent[rank], axis_of(s, rank) == along ? (size_t)op->run : 1);
    const size_t wanted = !j->totals ? PLAIN_GROUPS : op->peaks ? MEASURING_GROUPS : SUMMING_GROUPS;
    const size_t full_groups = count_groups(&work, group) * group[0] * group[1] / GROUP_SIZE;
    const size_t batch = divide_up(full_groups + 1, wanted + 1);
    const size_t fewest = j->totals && full_groups > SUMMING_GROUPS / 2 ? 2 : 1;
    work.batch = batch < fewest ? fewest : batch < MOST_RUNS ? batch : MOST_RUNS;
    work.items[2] = divide_up(work.items[2], work.batch);
    return work;
}

/* `extent` is that of the coarser level, so it counts pairs of layers. Deep tiles waste less on
 * getting started, but there must be enough of them to fill the device evenly. */
static shares share_tiles(const solver *s, const job *j, const size_t extent[3],
                          const size_t group[3])
{
    const size_t margin = (size_t)operators[j->pass.op].run;
    const size_t across = divide_up(extent[0], group[0] - 2 * margin);
    const size_t along = divide_up(extent[1], group[1] - 2 * margin);
    const bool coarse = j->pass.op == OP_down_tiled || j->pass.op == OP_up_tiled;
    const size_t at_once = (coarse ? COARSE_TILES : FINEST_TILES) * s->compute_units;
    size_t best = 1, least = SIZE_MAX;
    for (size_t pairs = 1; pairs <= extent[2]; pairs++) {
        const size_t tiles = across * along * divide_up(extent[2], pairs);
        const size_t time = divide_up(tiles, at_once) * (pairs + margin + 1);
        if (time < least) {
            best = pairs;
            least = time;
        }
    }
    return (shares){.items = {across * group[0], along * group[1], divide_up(extent[2], best)},
                    .batch = 2 * best};
}

shares share_out(const solver *s, const job *j, const size_t group[3])
{
    size_t extent[3];
    for (int rank = 0; rank < 3; rank++)
        extent[rank] = (size_t)j->pass.extent[axis_of(s, rank)];
    shares work = s->by_rows                 ? share_rows(j, extent)
                  : j->pass.op < FIRST_TILED ? share_runs(s, j, extent, group)
                                             : share_tiles(s, j, extent, group);
    work.groups = count_groups(&work, group);
    return work;
}
