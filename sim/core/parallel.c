/* The parallel solver: launches a kernel for each pass, and takes the plan's jumps on the host. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/shares.h"
#include "direct/launch.h"

enum { GROUP_WIDTH = 32 };
enum { ARG_WORLD, ARG_PASS, ARG_BATCH, ARG_PARTIALS, ARG_ROLES };
enum { ARG_SUMS = ARG_ROLES, ARG_PEAKS, ARG_CONTROL, ARG_REPORT }; /* Of `total`. */

static ocl_kernel *create(solver *s, cl_program program, const char *name, size_t width,
                          size_t size)
{
    const size_t group[3] = {s->by_rows ? 1 : width, s->by_rows ? 1 : size / width, 1};
    return ocl_kernel_create(s->queue, program, name, group);
}

static ocl_kernel *lone_group(solver *s, ocl_kernel **kernel, const char *name)
{
    if (!*kernel)
        *kernel = create(s, s->program, name, GROUP_SIZE, GROUP_SIZE);
    return *kernel;
}

/* The bound roles among those that an operator may ask about with HAS. */
static uint64_t optional_roles(const job *j)
{
    uint64_t bound = 0;
    for (int role = ROLE_early_velocity_0; role <= ROLE_flame; role++) {
        bound |= (uint64_t)(j->roles[role] != NULL) << role;
    }
    return bound;
}

static ocl_kernel *hot_kernel_for(solver *s, const job *j)
{
    const uint64_t bound = optional_roles(j);
    for (hot_kernel *hot = s->hot; hot; hot = hot->next) {
        if (hot->op == j->pass.op && hot->bound == bound)
            return hot->kernel;
    }
    const operator_info *op = &operators[j->pass.op];
    char defines[128];
    snprintf(defines, sizeof defines,
             "-DBOUND=0x%" PRIx64 "L -DOPERATOR=%s -DRUN=%d -DSUMS=%d -DPEAKS=%d -DKIT=%s", bound,
             op->name, op->run, op->sums, op->peaks, op->kit);
    cl_program program = solver_build(s, "parallel.cl", defines);
    /* Small groups wait less for their slowest cells, but leave more partial results. */
    ocl_kernel *kernel =
        create(s, program, op->kernel, GROUP_WIDTH, op->peaks ? GROUP_SIZE : GROUP_SIZE / 2);
    if (program)
        clReleaseProgram(program);
    hot_kernel *hot = kernel ? malloc(sizeof *hot) : NULL;
    if (!hot) {
        ocl_note(s->queue, CL_OUT_OF_HOST_MEMORY, "malloc", op->kernel);
        ocl_kernel_destroy(kernel);
        return NULL;
    }
    *hot = (hot_kernel){j->pass.op, bound, kernel, s->hot};
    s->hot = hot;
    return kernel;
}

static ocl_kernel *kernel_for(solver *s, const job *j)
{
    const int op = j->pass.op;
    if (op < HOT_COUNT)
        return hot_kernel_for(s, j);
    cl_program program = op < FIRST_TILED ? s->program : s->tiled_program;
    if (!s->kernels[op])
        s->kernels[op] = create(s, program, operators[op].kernel, GROUP_WIDTH, GROUP_SIZE);
    return s->kernels[op];
}

void solver_prepare(solver *s, const plan *p)
{
    for (int n = 0; s->variant.kind == BILLOW_PARALLEL && n < p->count; n++) {
        if (p->jobs[n].pass.op < OPERATOR_COUNT)
            kernel_for(s, &p->jobs[n]);
    }
}

/* The one place where buffers meet kernels: every launch binds every role of its kit. */
static void bind_roles(ocl_kernel *kernel, int argument, int op, const job *j)
{
    for (const unsigned char *role = operators[op].roles; *role != ROLE_COUNT; role++)
        ocl_bind_buffer(kernel, argument++, j->roles[*role]);
}

static void bind(solver *s, ocl_kernel *kernel, const world *w, const job *j, int batch,
                 cl_mem partials)
{
    pass p = j->pass;
    p.downward = s->downward && !s->by_rows;
    ocl_bind_value(kernel, ARG_WORLD, w, sizeof *w);
    ocl_bind_value(kernel, ARG_PASS, &p, sizeof p);
    ocl_bind_value(kernel, ARG_BATCH, &batch, sizeof batch);
    ocl_bind_buffer(kernel, ARG_PARTIALS, partials);
    bind_roles(kernel, ARG_ROLES, j->pass.op, j);
}

static void reserve_partials(solver *s, size_t count)
{
    if (count <= s->partial_count)
        return;
    ocl_buffer_destroy(s->queue, s->partials);
    s->partials = ocl_buffer_create(s->queue, count * sizeof(float), "partial sums");
    s->partial_count = s->partials ? count : 0;
}

static void launch_total(solver *s, const world *w, const job *j, int groups)
{
    const operator_info *op = &operators[j->pass.op];
    ocl_kernel *total = lone_group(s, &s->total, "total");
    if (!total)
        return;
    ocl_bind_value(total, ARG_WORLD, w, sizeof *w);
    ocl_bind_value(total, ARG_PASS, &j->pass, sizeof j->pass);
    ocl_bind_value(total, ARG_BATCH, &groups, sizeof groups);
    ocl_bind_buffer(total, ARG_PARTIALS, s->partials);
    ocl_bind_value(total, ARG_SUMS, &op->sums, sizeof op->sums);
    ocl_bind_value(total, ARG_PEAKS, &op->peaks, sizeof op->peaks);
    ocl_bind_buffer(total, ARG_CONTROL, s->control);
    ocl_bind_buffer(total, ARG_REPORT, j->f.report);
    ocl_launch(total, ocl_kernel_group(total));
}

/* On a GPU, a long pass starts where the one before it ended, in what the cache still holds. */
static bool turn_about(solver *s)
{
    s->downward = s->by_rows || !s->downward;
    return s->downward;
}

/* Returns how many groups it launched. */
static int launch(solver *s, const world *w, const job *j)
{
    const operator_info *op = &operators[j->pass.op];
    ocl_kernel *kernel = kernel_for(s, j);
    if (!kernel)
        return 0;
    const shares work = share_out(s, j, ocl_kernel_group(kernel));
    if (j->totals)
        reserve_partials(s, work.groups * (size_t)(op->sums + op->peaks));
    if (4 * j->pass.extent[2] > j->pass.grid.cells[2])
        turn_about(s);
    bind(s, kernel, w, j, (int)work.batch, j->totals ? s->partials : NULL);
    ocl_launch(kernel, work.items);
    return (int)work.groups;
}

static void launch_direct(solver *s, const world *w, const job *j)
{
    ocl_kernel *feeder = direct_feeder(j->direct);
    if (feeder) {
        ocl_bind_value(feeder, DIRECT_TRANSFORM_ARGUMENTS + ARG_WORLD, w, sizeof *w);
        ocl_bind_value(feeder, DIRECT_TRANSFORM_ARGUMENTS + ARG_PASS, &j->pass, sizeof j->pass);
        bind_roles(feeder, DIRECT_TRANSFORM_ARGUMENTS + ARG_PASS + 1, OP_divergence, j);
    }
    direct_solve(j->direct, j->f.pressure, j->f.pressure, turn_about(s));
}

/* Runs the small jobs that start here in one launch, and returns how many they were. */
static int launch_small(solver *s, const world *w, const job *jobs, int available)
{
    pass list[MAX_COARSE_PASSES];
    int count = 0;
    for (; count < available && count < MAX_COARSE_PASSES && jobs[count].small; count++) {
        list[count] = jobs[count].pass;
        list[count].unless = 0; /* The launch sees to that, so the list need not change. */
    }
    solver_upload(s, list, (size_t)count * sizeof *list);
    ocl_kernel *kernel = lone_group(s, &s->walker, "coarse_cycle");
    if (kernel) {
        bind(s, kernel, w, jobs, count, s->list);
        ocl_launch(kernel, ocl_kernel_group(kernel));
    }
    return count;
}

static bool asks_state(const job *j)
{
    return j->pass.op == OP_jump && j->pass.with.jump.needs;
}

/* A GPU would idle while the host read the state and queued more. So it is first given the pass
 * that the jumps at `next` lead to, which it skips unless they are taken. Returns how many groups
 * of that pass have then run. */
static int read_state_for_jump(solver *s, const world *w, const plan *p, int next)
{
    int needs = 0, groups = 0;
    for (; next < p->count && asks_state(&p->jobs[next]); next = p->jobs[next].pass.with.jump.to)
        needs |= p->jobs[next].pass.with.jump.needs;
    const job *target = &p->jobs[next];
    if (!s->by_rows && next < p->count && target->pass.op < OPERATOR_COUNT && target->f.control &&
        !target->small) {
        job early = *target;
        early.pass.needs = needs;
        ocl_mark(s->queue);
        groups = launch(s, w, &early);
    }
    solver_read_state(s);
    return (s->state.state & needs) == needs ? groups : 0;
}

void parallel_run(solver *s, const world *w, const plan *p)
{
    bool state_is_current = false;
    int groups_ahead = 0;
    for (int next = 0; next < p->count && ocl_ok(s->queue);) {
        const job *j = &p->jobs[next];
        if (asks_state(j) && !state_is_current) {
            groups_ahead = read_state_for_jump(s, w, p, next);
            state_is_current = true;
        }
        next++;
        if (j->pass.op == OP_jump) {
            const int needs = j->pass.with.jump.needs;
            next = (s->state.state & needs) == needs ? j->pass.with.jump.to : next;
            continue;
        }
        /* The state can be read during a pass that does not have it. */
        if (!s->by_rows && !state_is_current && !j->f.control && next < p->count &&
            asks_state(j + 1))
            ocl_mark(s->queue);
        if (j->pass.op == OP_direct_solve) {
            launch_direct(s, w, j);
        } else if (j->small) {
            next += launch_small(s, w, j, p->count - next + 1) - 1;
        } else {
            const int groups = groups_ahead ? groups_ahead : launch(s, w, j);
            if (j->totals)
                launch_total(s, w, j, groups);
        }
        groups_ahead = 0;
        state_is_current &= !j->totals || j->f.report;
    }
    if (!state_is_current)
        solver_read_state(s);
}
