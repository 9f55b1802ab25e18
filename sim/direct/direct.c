/* The equation separates. Two axes are transformed to their eigenvectors, which leaves a
 * tridiagonal system in each line along the third; then they are transformed back. Each of these
 * five passes reads and writes the box once, in place. */
#include "direct/direct.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "direct/plan.h"

const direct_style direct_gpu_style = {
    .transform_lines = 4, .elimination_lines = 2, .batch = 4, .chunk = 16};
const direct_style direct_cpu_style = {
    .transform_lines = 16, .elimination_lines = 16, .batch = 1, .chunk = 8, .alone = true};

enum {
    MOST_PASSES = 5,
    TABLES_PER_PASS = 4,
    NARROW_LINES = 2,
    RESERVED_LOCAL_BYTES = 256, /* For the driver. */
    /* A GPU's cache line, which is also a row of its local memory banks, and its sector. */
    CACHE_LINE_FLOATS = 32,
    SECTOR_FLOATS = 8,
    WARP = 32,
    USUAL_GROUP = 128,
    LARGEST_GROUP = 256,
    ENOUGH_GROUPS = 128,
};

typedef struct program {
    const char *file;
    int lines;
    cl_program built;
} program;

struct direct_kernels {
    ocl_queue *queue;
    direct_style style;
    char *directory;
    size_t local_floats;
    program elimination, transform, fed_transform;
    program narrow_transform; /* For lines of thousands of cells, and built when they come. */
};

typedef struct pass {
    ocl_kernel *kernel;
    direct_lines lines;
    size_t items;
    cl_mem tables[TABLES_PER_PASS];
} pass;

struct direct_solver {
    direct_kernels *kernels;
    pass passes[MOST_PASSES];
    int pass_count;
    bool fed;
};

/* Every kernel's arguments start like this. */
enum { ARGUMENT_FROM, ARGUMENT_TO, ARGUMENT_LINES, ARGUMENT_LOCAL, ARGUMENT_TABLES };

/* --- The kernels --- */

static bool note_memory(ocl_queue *queue, bool allocated)
{
    if (!allocated)
        ocl_note(queue, CL_OUT_OF_HOST_MEMORY, "calloc", "the direct solver");
    return allocated;
}

static cl_program build(const direct_kernels *kernels, program *wanted, const char *defines)
{
    const direct_style *style = &kernels->style;
    char options[256];
    snprintf(options, sizeof options,
             "-cl-denorms-are-zero -DLINES=%d -DBATCH=%d -DCHUNK=%d -DALONE=%d %s", wanted->lines,
             style->batch, style->chunk, style->alone, defines);
    if (!wanted->built)
        wanted->built = ocl_program_build(kernels->queue,
                                          &(ocl_source){wanted->file, options, kernels->directory});
    return wanted->built;
}

direct_kernels *direct_kernels_create(ocl_queue *queue, const billow_device *device,
                                      const char *directory, const direct_style *style,
                                      const char *feed)
{
    cl_ulong local_bytes = 0;
    cl_int code = clGetDeviceInfo(billow_device_describe(device)->id, CL_DEVICE_LOCAL_MEM_SIZE,
                                  sizeof local_bytes, &local_bytes, NULL);
    ocl_note(queue, code, "clGetDeviceInfo", "local memory");
    direct_kernels *kernels = malloc(sizeof *kernels);
    if (!note_memory(queue, kernels))
        return NULL;
    *kernels = (direct_kernels){
        .queue = queue,
        .style = *style,
        .directory = directory ? strdup(directory) : NULL,
        .local_floats = (local_bytes - RESERVED_LOCAL_BYTES) / sizeof(float),
        .elimination = {"direct/eliminate.cl", style->elimination_lines, NULL},
        .transform = {"direct/transform.cl", style->transform_lines, NULL},
        .fed_transform = {"direct/feed.cl", style->transform_lines, NULL},
        .narrow_transform = {"direct/transform.cl", NARROW_LINES, NULL},
    };
    note_memory(queue, !directory || kernels->directory);
    if (build(kernels, &kernels->elimination, "") && build(kernels, &kernels->transform, "") &&
        (!feed || build(kernels, &kernels->fed_transform, feed)))
        return kernels;
    direct_kernels_destroy(kernels);
    return NULL;
}

void direct_kernels_destroy(direct_kernels *kernels)
{
    if (!kernels)
        return;
    cl_program built[] = {kernels->elimination.built, kernels->transform.built,
                          kernels->fed_transform.built, kernels->narrow_transform.built};
    for (size_t i = 0; i < sizeof built / sizeof(cl_program); i++)
        if (built[i])
            clReleaseProgram(built[i]);
    free(kernels->directory);
    free(kernels);
}

/* --- Sharing out the work --- */

static int divide_up(int count, int part)
{
    return (count + part - 1) / part;
}

/* The two axes other than `axis`: first the one along which lines lie closest together. */
static void other_axes(const direct_box *box, int axis, int others[2])
{
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    bool swap = box->cells[a] == 1 || (box->cells[b] > 1 && box->stride[b] < box->stride[a]);
    others[0] = swap ? b : a;
    others[1] = swap ? a : b;
}

static direct_lines lines_along(const direct_box *box, int axis, int bundle, bool any_alignment)
{
    int others[2];
    other_axes(box, axis, others);
    direct_lines lines = {
        .length = box->cells[axis],
        .cell_step = box->stride[axis],
        .per_sheet = box->cells[others[0]],
        .line_step = box->stride[others[0]],
        .sheets = box->cells[others[1]],
        .sheet_step = box->stride[others[1]],
        .origin = box->origin,
    };
    bool aligned = (lines.origin | lines.cell_step | lines.sheet_step) % bundle == 0;
    lines.packed = lines.line_step == 1 && (aligned || any_alignment);
    int per_sector =
        lines.packed ? divide_up(SECTOR_FLOATS, bundle) : 1; /* No two groups share one. */
    lines.bundles_per_sheet = divide_up(lines.per_sheet, bundle * per_sector) * per_sector;
    return lines;
}

/* Local memory for one lane of a transform, with room to shift its banks, and of an elimination. */
static size_t tile_floats(int length, int bundle)
{
    return (size_t)direct_tile_for(length).pitch * bundle + CACHE_LINE_FLOATS;
}

static size_t flow_floats(const direct_style *style, int length)
{
    return (size_t)divide_up(length, style->chunk) * 2 * style->elimination_lines;
}

/* Elimination costs the same for any length, so it takes the axis that is hardest to transform,
 * but suits contiguous lines badly. Returns -1 if the box is too long for local memory. */
static int axis_to_eliminate(const direct_kernels *kernels, const direct_box *box)
{
    int best = -1;
    double most = 0;
    for (int axis = 0; axis < 3; axis++) {
        int length = box->cells[axis], size = direct_tile_for(length).size;
        double saved = log2(size) * (size == length ? 1 : 4) / (box->stride[axis] == 1 ? 5 : 1);
        bool fits = flow_floats(&kernels->style, length) <= kernels->local_floats;
        for (int other = 1; other < 3; other++)
            fits &=
                tile_floats(box->cells[(axis + other) % 3], NARROW_LINES) <= kernels->local_floats;
        if (fits && saved >= most) {
            most = saved;
            best = axis;
        }
    }
    return best;
}

/* What a pass asks of a work-group. */
typedef struct demand {
    program *program;
    const char *kernel;
    size_t lane_floats; /* Of local memory. */
    int workers;        /* As many as one bundle can keep busy. */
    bool along_rows;    /* Its workers, not its lanes, read neighbouring floats. */
} demand;

/* Chooses the lanes of a group, and returns its work-items. Both are powers of two. */
static size_t size_group(const direct_kernels *kernels, const demand *need, int bundles, int *lanes)
{
    *lanes = 1;
    if (kernels->style.alone)
        return 1;
    int workers = 1, across = need->along_rows ? 1 : CACHE_LINE_FLOATS / need->program->lines;
    while (workers < need->workers)
        workers *= 2;
    while ((*lanes < across || *lanes * workers < USUAL_GROUP) &&
           need->lane_floats * *lanes * 2 <= kernels->local_floats &&
           bundles >= *lanes * 2 * ENOUGH_GROUPS)
        *lanes *= 2;
    return (size_t)fmin(fmax(*lanes * workers, WARP), LARGEST_GROUP);
}

static pass *add_pass(direct_solver *solver, const direct_box *box, int axis, const demand *need)
{
    const direct_kernels *kernels = solver->kernels;
    direct_lines lines = lines_along(box, axis, need->program->lines, kernels->style.alone);
    int bundles = lines.bundles_per_sheet * lines.sheets, lanes;
    size_t wish[3] = {size_group(kernels, need, bundles, &lanes), 1, 1};
    ocl_kernel *kernel =
        ocl_kernel_create(kernels->queue, build(kernels, need->program, ""), need->kernel, wish);

    size_t group = ocl_kernel_group(kernel)[0];
    lines.lane_bits = ilogb(fmin(lanes, (double)group));
    lines.worker_bits = ilogb((double)group) - lines.lane_bits;
    size_t floats = need->lane_floats << lines.lane_bits;
    ocl_bind_local(kernel, ARGUMENT_LOCAL, (floats > group ? floats : group) * sizeof(float));

    pass *added = &solver->passes[solver->pass_count++];
    *added = (pass){kernel, lines, group * divide_up(bundles, 1 << lines.lane_bits), {NULL}};
    return added;
}

static void add_table(direct_solver *solver, pass *to, int index, const void *data, size_t bytes)
{
    to->tables[index] =
        ocl_buffer_create(solver->kernels->queue, bytes, "the direct solver's tables");
    ocl_write(solver->kernels->queue, to->tables[index], 0, bytes, data);
    ocl_bind_buffer(to->kernel, ARGUMENT_TABLES + index, to->tables[index]);
}

/* --- The passes --- */

static void add_transform(direct_solver *solver, const direct_box *box, int axis,
                          const direct_plan *plan)
{
    static const char *const names[2][2] = {{"direct_forward", "direct_backward"},
                                            {"direct_forward_light", "direct_backward_light"}};
    direct_kernels *kernels = solver->kernels;
    int length = box->cells[axis];
    if (length == 1)
        return;
    bool wide = tile_floats(length, kernels->transform.lines) <= kernels->local_floats;
    bool light = plan->largest_radix <= DIRECT_LIGHT_RADIX && !kernels->style.alone;
    demand need = {
        .program = wide ? &kernels->transform : &kernels->narrow_transform,
        .kernel = names[light][plan->backward],
        .workers = plan->tile.size / plan->largest_radix,
        .along_rows = box->stride[axis] == 1,
    };
    need.lane_floats = tile_floats(length, need.program->lines);
    if (kernels->fed_transform.built && solver->pass_count == 0 && wide && axis == 0 &&
        box->cells[1] > 1) {
        solver->fed = true;
        need.program = &kernels->fed_transform;
        need.kernel = light ? "direct_fed_light" : "direct_fed";
    }
    if (need.along_rows && need.workers < WARP)
        need.workers *= 2; /* Longer runs of floats repay some idling in the FFT. */
    pass *added = add_pass(solver, box, axis, &need);
    add_table(solver, added, 0, plan->slots, 4 * sizeof *plan->slots * plan->pairs);
    add_table(solver, added, 1, plan->weights, 8 * sizeof *plan->weights * plan->pairs);
    add_table(solver, added, 2, plan->table, sizeof *plan->table * plan->table_count);
    add_table(solver, added, 3, plan->stages, sizeof *plan->stages * plan->tile.stages);

    /* The lanes start in banks that are evenly spaced. */
    direct_tile tile = plan->tile;
    int banks = CACHE_LINE_FLOATS / need.program->lines;
    tile.pitch += (divide_up(banks, 1 << added->lines.lane_bits) - tile.pitch) & (banks - 1);
    ocl_bind_value(added->kernel, ARGUMENT_TABLES + 4, &tile, sizeof tile);
}

/* `plans` are those of other_axes. */
static void add_elimination(direct_solver *solver, const direct_box *box, int axis,
                            const direct_plan plans[2])
{
    const direct_style *style = &solver->kernels->style;
    demand need = {
        .program = &solver->kernels->elimination,
        .kernel = "direct_eliminate",
        .lane_floats = flow_floats(style, box->cells[axis]),
        .workers = divide_up(box->cells[axis], style->chunk),
    };
    pass *added = add_pass(solver, box, axis, &need);
    direct_lines lines = added->lines;
    add_table(solver, added, 0, plans[0].eigenvalues, lines.per_sheet * sizeof(float));
    add_table(solver, added, 1, plans[1].eigenvalues, lines.sheets * sizeof(float));

    direct_end low = box->ends[2 * axis], high = box->ends[2 * axis + 1];
    direct_closure ends = {low == DIRECT_OPEN ? -1 : 1, high == DIRECT_OPEN ? -1 : 1,
                           low == DIRECT_PERIODIC, -1, 0};
    int line = plans[0].constant_mode, sheet = plans[1].constant_mode;
    if (line >= 0 && sheet >= 0 && low != DIRECT_OPEN && high != DIRECT_OPEN) {
        ends.level_group =
            (sheet * lines.bundles_per_sheet + line / style->elimination_lines) >> lines.lane_bits;
        ends.level_origin = lines.origin + line * lines.line_step + sheet * lines.sheet_step;
    }
    ocl_bind_value(added->kernel, ARGUMENT_TABLES + 2, &ends, sizeof ends);
}

static void add_passes(direct_solver *solver, const direct_box *box, int eliminated)
{
    int axes[2];
    other_axes(box, eliminated, axes);
    direct_plan forward[2], backward[2];
    bool made = true;
    for (int i = 0; i < 2; i++) {
        made &= direct_plan_make(&forward[i], box->cells[axes[i]], &box->ends[2 * axes[i]], false);
        made &= direct_plan_make(&backward[i], box->cells[axes[i]], &box->ends[2 * axes[i]], true);
    }
    if (note_memory(solver->kernels->queue, made)) {
        add_transform(solver, box, axes[0], &forward[0]);
        add_transform(solver, box, axes[1], &forward[1]);
        add_elimination(solver, box, eliminated, forward);
        add_transform(solver, box, axes[1], &backward[1]);
        add_transform(solver, box, axes[0], &backward[0]);
    }
    for (int i = 0; i < 2; i++) {
        direct_plan_free(&forward[i]);
        direct_plan_free(&backward[i]);
    }
}

direct_solver *direct_create(direct_kernels *kernels, const direct_box *box)
{
    int eliminated = kernels ? axis_to_eliminate(kernels, box) : -1;
    if (eliminated < 0)
        return NULL;
    direct_solver *solver = calloc(1, sizeof *solver);
    if (note_memory(kernels->queue, solver)) {
        solver->kernels = kernels;
        add_passes(solver, box, eliminated);
    }
    if (ocl_ok(kernels->queue))
        return solver;
    direct_destroy(solver);
    return NULL;
}

void direct_destroy(direct_solver *solver)
{
    for (int i = 0; solver && i < solver->pass_count; i++) {
        ocl_kernel_destroy(solver->passes[i].kernel);
        for (int table = 0; table < TABLES_PER_PASS; table++)
            ocl_buffer_destroy(solver->kernels->queue, solver->passes[i].tables[table]);
    }
    free(solver);
}

ocl_kernel *direct_feeder(const direct_solver *solver)
{
    return solver->fed ? solver->passes[0].kernel : NULL;
}

void direct_solve(direct_solver *solver, cl_mem rhs, cl_mem pressure, bool downward)
{
    for (int i = 0; solver && i < solver->pass_count; i++) {
        pass *next = &solver->passes[i];
        next->lines.reversed = downward == (i % 2 == 0);
        ocl_bind_value(next->kernel, ARGUMENT_LINES, &next->lines, sizeof next->lines);
        ocl_bind_buffer(next->kernel, ARGUMENT_FROM, rhs);
        ocl_bind_buffer(next->kernel, ARGUMENT_TO, i == solver->pass_count - 1 ? pressure : rhs);
        ocl_launch(next->kernel, (size_t[]){next->items, 1, 1});
    }
}
