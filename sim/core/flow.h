/* A scene on a grid with a solver: all that planning a step needs. */
#ifndef CORE_FLOW_H
#define CORE_FLOW_H

#include "core/solver.h"
#include "shapes/shapes.h"

typedef struct flow {
    billow_scene *scene;
    shape_set *shapes;
    volume *volume;
    solver *solver;
    direct_solver *direct; /* NULL where multigrid solves for the pressure. */
    cl_mem report;         /* For each obstacle, then each probe, then one to spare. */
    world world;
    bool obstacles_move;
    box labelled; /* The cells that may lie in a pocket. */
    bool divided; /* Obstacles part the fluid, as last counted. True until then. */
    bool blocked; /* They leave the inflow no way out, so no step can be taken. */
    plan plan;
} flow;

/* A stretch of simulated time, in seconds. */
typedef struct interval {
    double start, length;
} interval;

/* --- world.c: what a scene asks of the core --- */

world world_of(const billow_scene *scene, const volume *v);
variant variant_of(const billow_scene *scene, billow_solver kind);
bool scene_uses(const billow_scene *scene, billow_field field);
bool scene_has_moving_obstacles(const billow_scene *scene);

/* No less than the bytes that a flow of the scene holds on the device. */
uint64_t scene_memory(const billow_scene *scene, billow_solver kind);

/* A temperature from a scene as kelvins above ambient, where 0 stands for none. */
double heat_of(const billow_scene *scene, double temperature);

/* --- passes.c: passes that many parts of a plan use --- */

/* A pass over every cell, with the stored velocity and scalars and the obstacles bound. */
job *plan_pass(flow *f, int op);

/* The same over every face that is free to move. */
job *plan_face_pass(flow *f, int op);

/* output = a input + b output, in every cell and face. `input` may be NULL. */
job *plan_combine(flow *f, cl_mem output, float b, cl_mem input, float a);

typedef enum bound_depth { FACES_ONLY, NEAREST_GHOSTS, ALL_GHOSTS = LOW_GHOSTS } bound_depth;
void plan_set_bound(flow *f, bound_depth depth);

/* Sums up the flow in the solver's state, as a projection does. */
void plan_measure(flow *f);

/* dt / (rho h): the change of velocity that one pascal across a face makes. */
float push_of(const flow *f, double dt);

/* --- sources.c --- */

typedef struct puff_list {
    billow_puff *puffs;
    int count;
} puff_list;

void plan_add_sources(flow *f, interval when, puff_list puffs);
void plan_add_motion(flow *f, interval when, puff_list puffs);

/* Confinement and turbulence, in buffers to give back. They are NULL if the scene has neither. */
vector plan_stir(flow *f, double time);

/* --- scalars.c --- */

void plan_advect_scalars(flow *f, double dt, bool reversed);
void plan_diffuse_scalars(flow *f, double dt);

/* Scales smoke and fuel by the factors that the last totals gave. */
void plan_restore_mass(flow *f);

/* --- diffusion.c --- */

/* Solves x - alpha h^2 laplacian(x) = b for a scalar, and stretches the change by 1 / theta. */
void plan_implicit_scalar(flow *f, int scalar, double alpha, double theta);

/* Viscosity over `dt`, of which `share` is implicit. All of the walls' pull is. The stored pressure
 * must have been applied, and is taken out again. */
void plan_implicit_velocity(flow *f, double dt, double share);

/* --- projection.c --- */

/* Leaves the stored velocity within tolerance and with its ghosts filled. `pressure` holds a
 * guess, and then the result, perhaps in another buffer. */
void plan_project(flow *f, cl_mem *pressure, double dt, int stage);

/* After plan_settle has run: whether fixed obstacles leave over 1% of the inflow no way out. */
bool traps_inflow(const flow *f);

/* For a still velocity: turns a right side into an outflow, in a buffer to give back, and solves
 * for the pressure that would make it. `largest` bounds the right side. The solver's state then
 * holds the true residual. */
cl_mem plan_poisson_source(flow *f, cl_mem rhs, double largest);
void plan_poisson(flow *f, cl_mem outflow, cl_mem *pressure);

/* --- multigrid.c --- */

/* Works out the stencils of every level, where faces of these cells may have changed. */
void plan_coarsen(flow *f, box changed);

/* The finest level's buffers, and what all the passes of a cycle carry. */
typedef struct cycle {
    cl_mem residual, correction, draft;
    parameters with;
    int unless;
} cycle;

/* Finds a correction for the residual, from zero. */
void plan_v_cycle(flow *f, const cycle *given);

/* Starts a cycle from the guess in `correction`, as far as judging it. The result is the same
 * buffers, with the smoothed guess as `correction`. */
cycle plan_open_cycle(flow *f, const cycle *given);

/* Finishes that cycle and opens another. It takes the same argument. */
void plan_next_cycle(flow *f, const cycle *given);

/* --- obstacles.c --- */

/* Voxelises all obstacles afresh, where they are posed. The solids buffer must be zero. */
void plan_place_obstacles(flow *f, double time, bool resampled);

/* Follows those that move, to where they are posed at the end of the interval. */
void plan_move_obstacles(flow *f, interval when);
void plan_hold_walls(flow *f, double time);

/* Sets `divided`, after a plan that labelled the regions has run. */
void count_regions(flow *f);

/* Labels the sealed regions between the obstacles, in a buffer to give back. */
cl_mem plan_label_regions(flow *f);

/* The cells about an obstacle. */
box obstacle_box(const flow *f, int obstacle, double time);

/* --- resample.c --- */

/* Fills each stored field from that of another volume, whose scratch it uses. */
void plan_resample(flow *f, volume *from);

/* --- reports.c --- */

void plan_reports(flow *f, double time);
void read_reports(flow *f, billow_force *forces, billow_sample *probes);

/* Runs a plan of its own. */
void measure_body(flow *f, int obstacle, double time, billow_body *body);

/* --- step.c --- */

void plan_step(flow *f, interval when, int64_t number, puff_list puffs);

/* Makes a velocity that came from elsewhere fit the boundaries and the obstacles. */
void plan_settle(flow *f, double time);

/* --- timestep.c --- */

/* The longest step, in seconds, that the flow as last measured allows. */
double longest_step(const flow *f, double time, puff_list puffs);

#endif
