/* What the host and the solver's kernels agree on.
 *
 * A step is a list of passes. A pass applies one cell operator to a box of cells, with buffers
 * bound to named roles. The parallel solver launches a kernel for each pass, and the sequential
 * solver walks the same list inside one kernel. */
#ifndef PASS_H
#define PASS_H

#include "roles.h"

/* X(name, run, sums, peaks, kit): a GPU work-item takes `run` cells in a line, and the operator
 * adds up `sums` values and finds the largest of `peaks` more. It uses no role outside its `kit`.
 *
 * These take most of a step. The parallel solver compiles each for the very roles that are bound,
 * which leaves no branch between its loads. They may pass over awkward cells, for NAME_finish. */
#define HOT_OPERATORS(X)                    \
    X(advect_x, 2, 4, 0, SWEEP_KIT)         \
    X(advect_y, 2, 4, 0, SWEEP_KIT)         \
    X(advect_z, 2, 4, 0, SWEEP_KIT)         \
    X(advect_velocity, 1, 0, 0, FORCE_KIT)  \
    X(advect_momentum, 2, 0, 0, FORCE_KIT)  \
    X(diffuse_velocity, 1, 0, 0, FORCE_KIT) \
    X(stir, 1, 0, 0, FORCE_KIT)             \
    X(project, 2, 5, 3, FLOW_KIT)

/* Those that treat every cell alike, which a CPU can vectorise. */
#define REGULAR_OPERATORS(X)                 \
    X(combine, 4, 0, 0, FLOW_KIT)            \
    X(curl, 2, 0, 0, FLOW_KIT)               \
    X(weigh, 4, 4, 0, FLOW_KIT)              \
    X(restore_mass, 8, 0, 0, SWEEP_KIT)      \
    X(diffuse_scalar, 2, 0, 0, FLOW_KIT)     \
    X(divergence, 4, 0, 0, FLOW_KIT)         \
    X(pose, 2, 5, 0, SOLVE_KIT)              \
    X(start_solve, 1, 5, 0, SOLVE_KIT)       \
    X(first_turn, 2, 1, 0, SOLVE_KIT)        \
    X(turn, 1, 1, 0, SOLVE_KIT)              \
    X(descend, 1, 2, 0, SOLVE_KIT)           \
    X(sum_outside, 2, 2, 0, SHAPE_KIT)       \
    X(measure, 2, 3, 3, FLOW_KIT)            \
    X(presmooth_finest, 2, 0, 0, LEVEL_KIT)  \
    X(restrict_finest, 2, 2, 0, LEVEL_KIT)   \
    X(prolong_finest, 2, 0, 0, LEVEL_KIT)    \
    X(postsmooth_finest, 1, 1, 0, LEVEL_KIT) \
    COARSE_OPERATORS(X)

#define IRREGULAR_OPERATORS(X)             \
    X(initialize, 1, 0, 0, FLOW_KIT)       \
    X(resample, 1, 0, 0, SHAPE_KIT)        \
    X(set_bound, 1, 0, 0, FLOW_KIT)        \
    X(search_brick, 1, 0, 0, SWEEP_KIT)    \
    X(assign_sweeps, 1, 0, 0, SWEEP_KIT)   \
    X(add_source, 1, 0, 0, SHAPE_KIT)      \
    X(add_motion, 1, 0, 0, SHAPE_KIT)      \
    X(share_imbalance, 2, 1, 0, SHAPE_KIT) \
    X(probe, 1, 0, 0, SHAPE_KIT)           \
    X(coarsen_finest, 1, 0, 0, LEVEL_KIT)  \
    X(coarsen, 1, 0, 0, LEVEL_KIT)

/* Those that one work-group may run back to back, on the smallest multigrid levels. */
#define COARSE_OPERATORS(X)                \
    X(presmooth, 1, 0, 0, LEVEL_KIT)       \
    X(restrict_coarse, 1, 0, 0, LEVEL_KIT) \
    X(prolong, 1, 0, 0, LEVEL_KIT)         \
    X(postsmooth, 1, 0, 0, LEVEL_KIT)

/* Those that only a scene with obstacles needs. */
#define SOLID_OPERATORS(X)               \
    X(survey_cells, 1, 0, 0, SHAPE_KIT)  \
    X(close_faces, 1, 0, 0, SHAPE_KIT)   \
    X(measure_walls, 1, 0, 0, SHAPE_KIT) \
    X(hold_walls, 1, 0, 0, SHAPE_KIT)    \
    X(refill, 1, 2, 0, SHAPE_KIT)        \
    X(label_runs, 1, 0, 0, SHAPE_KIT)    \
    X(join_runs, 1, 0, 0, SHAPE_KIT)     \
    X(name_regions, 1, 1, 0, SHAPE_KIT)  \
    X(sum_pockets, 1, 0, 0, SHAPE_KIT)   \
    X(sum_force, 1, 6, 0, SHAPE_KIT)     \
    X(sum_volume, 1, 1, 0, SHAPE_KIT)    \
    X(sum_shadow, 1, 1, 0, SHAPE_KIT)

/* Those that do several passes of a V-cycle at once, in local memory. Only the parallel solver is
 * asked for these, on a GPU. Their `run` is the work-items at each edge of a group that only feed
 * the others. */
#define TILED_OPERATORS(X)                   \
    X(down_tiled, 1, 0, 0, LEVEL_KIT)        \
    X(down_tiled_finest, 1, 0, 0, LEVEL_KIT) \
    X(down_tiled_guess, 2, 2, 0, LEVEL_KIT)  \
    X(up_tiled, 1, 0, 0, LEVEL_KIT)          \
    X(up_tiled_finest, 1, 1, 0, LEVEL_KIT)

#define OPERATOR_ID(name, run, sums, peaks, kit) OP_##name,
#define ALL_OPERATORS(X) \
    HOT_OPERATORS(X)     \
    REGULAR_OPERATORS(X) IRREGULAR_OPERATORS(X) SOLID_OPERATORS(X) TILED_OPERATORS(X)
enum {
    ALL_OPERATORS(OPERATOR_ID) OPERATOR_COUNT,
    HOT_COUNT = OP_combine,
    FIRST_TILED = OP_down_tiled,
    OP_jump = OPERATOR_COUNT, /* Goes on at another pass. */
    OP_direct_solve           /* Only the parallel solver is asked for this. */
};

/* A sweep's runs lie along its own axis, and all others across the layers. */
#define IS_SWEEP(op) ((op) <= OP_advect_z)

/* Those that can pass over bricks of clear air. */
#define IS_SPARSE(op) (IS_SWEEP(op) || (op) == OP_restore_mass)

enum { MAX_SUMS = 6, MAX_PEAKS = 3, MAX_TOTALS = 8 };

/* Work-items in a group, at most. */
enum { GROUP_SIZE = 256 };

/* A tiled operator's group stores whole cache lines, since parts of one take far longer. */
#define TILE_WIDTH(margin) (16 + 2 * (margin))
#define TILE_LENGTH(margin) (GROUP_SIZE / TILE_WIDTH(margin))

/* The most passes that one group runs in one launch. */
enum { MAX_COARSE_PASSES = 48 };

/* Velocity is stored with this many ghost layers. The first high one holds the last face. */
enum { LOW_GHOSTS = 2, HIGH_GHOSTS = LOW_GHOSTS + 1 };

/* Sides of the domain and faces of a cell are numbered 2 axis + (0 low, 1 high). In a cell's
 * `solids` byte, that bit says that an obstacle closes the face. */
enum {
    ALL_FACES = 0x3f,
    CLEARANCE = 2,
    NEAR_SOLID = 0x40, /* A surface may lie within CLEARANCE cells of this one. */
    IN_SOLID = 0x80,   /* The cell's centre is inside an obstacle. */
};

/* Cell (x, y, z) is element origin + x stride[0] + y stride[1] + z stride[2], and the face on its
 * low side along an axis is the same element of that velocity component. */
typedef struct layout {
    int cells[3], stride[3], origin;
} layout;

/* A brick is a cube of cells. It takes part in the first `sweeps` of the scalars' next ones. */
enum { BRICK_BITS = 3, BRICK = 1 << BRICK_BITS };
typedef struct brick {
    union {
        unsigned char layers[BRICK]; /* Whether each holds anything. */
        int any_layer[2];
    };
    int sweeps;
} brick;

/* On an open side, the velocity is that of the air outside. */
typedef struct side_state {
    float velocity[3], heat;
} side_state;

/* What stays the same from pass to pass. Mesa's rusticl takes no argument with an array of arrays.
 */
typedef struct world {
    float cell_size;
    float viscous_speed; /* Viscosity over the cell size. */
    int edges;           /* Sets of sides: those that are not periodic, */
    int open_sides, slip_sides, inflow_sides, parabolic_sides, heated_sides;
    side_state sides[6];
    float body_force[3], force_per_heat[3], force_per_smoke[3]; /* m/s^2. */
    int obstacle_count;
    int coarse_size; /* Elements in all coarse multigrid levels together. */
} world;

typedef struct noise_settings {
    float strength, frequency, phase;
    int seed;
} noise_settings;

/* What happens to the scalars in one interval, as factors where it can be. */
typedef struct reaction {
    float smoke_kept, heat_kept, radiated;
    float ignition, burnt, alight, heat, soot;
} reaction;

/* An emitter, or a puff if `shape` is negative. */
typedef struct source {
    int shape;
    float center[3], radius;
    float held[SCALAR_COUNT], added[SCALAR_COUNT], velocity[3];
    float grip; /* How far a covered face takes on that velocity. */
    noise_settings noise;
} source;

/* What an iteration of diffusion extrapolates from. */
enum { BASE_CURRENT, BASE_RHS, BASE_BEFORE_LAST };

/* The operators' own parameters. Below, "courant" is dt / h, and "push" is dt / (rho h), which
 * turns a pressure difference into a change of velocity. */
typedef union parameters {
    struct {
        float uniform[3], amplitude;
    } initial;
    struct {
        float input, output;
    } combine;
    struct {
        int axis, component;               /* The second is of the velocity, or -1. */
        float scale, size[3], old_size[3]; /* Of a cell, in metres. */
    } resample;
    struct {
        int depth; /* Ghost layers beyond the faces on the sides. */
    } bound;
    source source;
    struct {
        int amount;
    } restore;
    struct {
        float confinement;
        noise_settings turbulence;
    } stir;
    struct {
        float courant;
        float steepness; /* Of the slopes: 1 for second order, 0 for first. */
        int farthest;    /* The most cells that a face draws from. */
        reaction reaction;
    } sweep;
    struct {
        int reach;   /* In bricks. */
        int turn[3]; /* How many sweeps come before that of each axis. */
    } bricks;
    struct {
        float dt, courant, push, viscosity; /* The last is nu dt / h^2. */
        float correction;                   /* 1 for MacCormack's, 0 for none. */
    } advect;
    struct {
        float alpha, wall_alpha, omega, overshoot, push;
        int scalar, base, last;
    } diffuse;
    struct {
        float push, expansion, tolerance, quantum;
        int stage, refining;
        int own_guess;   /* A V-cycle improves the pressure itself, and not a correction to it. */
        float sweeps[2]; /* The weights of Jacobi's, on one way through a level. */
    } project;
    struct {
        float dt;
        int viscous, resampled;
    } survey;
    struct {
        float position[3], pressure_scale, viscous_scale, momentum_scale;
        int obstacle, axis, slot;
    } report;
    struct {
        int to, needs; /* Jumps if control.state has all the bits in `needs`. */
    } jump;
} parameters;

typedef struct pass {
    int op;
    int opens_account;       /* Its totals start control.gained afresh. */
    int unless;              /* It is skipped if control.state has any of these bits. */
    int needs;               /* And unless it has all of these. */
    int downward;            /* Its highest layers had best go first. */
    int sweep_number;        /* Unless it is 0, bricks with fewer `sweeps` are left out. */
    int lower[3], extent[3]; /* The cells to visit. */
    int per_visit;           /* The cells in a line or a brick, where each visit takes one. */
    layout grid;
    layout other; /* The next coarser level, the bricks, or the grid that is being resampled. */
    parameters with;
} pass;

/* A pass as a kernel reads it from the list: each role holds a slot, or 0 if it is unbound. */
enum { SLOT_COUNT = 48 };
typedef struct listed_pass {
    pass pass;
    int totals; /* Whether to conclude from the operator's sums. */
    unsigned char slot[ROLE_COUNT];
} listed_pass;

/* Bits of control.state, which steer the jumps. CYCLED says that the V-cycles have just ended. */
enum { GUESS_HELPS = 1, CYCLED = 2, SOLVED = 4, PROJECTED = 8 };

enum { NO_FAILURE, NOT_FINITE, NOT_CONVERGED, OVER_BUDGET };
enum { MAX_STAGES = 3 };

/* The scalars of a step. They stay on the device, and the host reads them. */
typedef struct control {
    int state, failure;

    /* The projection under way. Norms are of h div u, in m/s. */
    float initial_norm, target_norm, residual_norm;
    float alignment, step_length, turn_weight; /* Conjugate gradients: r.z, alpha and beta. */
    float unknowns, pressure_mean;
    int solve_iterations;

    /* Each projection of the step. */
    float divergence[MAX_STAGES];
    int iterations[MAX_STAGES], cycles[MAX_STAGES], rounds[MAX_STAGES];

    /* Sums over cells of smoke and |u|^2; the largest |u_a|, sum of |u_a| and outward stretch. */
    float smoke, speed_squared, peak_speed, peak_transit, peak_stretch;
    float smoky_cells;

    int pockets;         /* As last labelled. */
    float imbalance;     /* What sealed regions were left with, in m/s through one face. */
    float outside_share; /* What each cell of OUTSIDE is left with. */

    /* What has been added to each amount by mistake, and the factor that takes it back. */
    float gained[AMOUNT_COUNT], restoring[AMOUNT_COUNT];
} control;

/* Floats in the report: for an obstacle, pressure force then viscous force; for a probe, velocity,
 * pressure, smoke and heat. */
enum { REPORT_SIZE = 6 };

#endif
