/* A running simulation. Use each from one thread at a time. */
#ifndef BILLOW_SIM_H
#define BILLOW_SIM_H

#include <stddef.h>

#include "device.h"
#include "scene.h"

typedef struct billow_sim billow_sim;

typedef enum billow_solver {
    BILLOW_PARALLEL,   /* One kernel per pass. */
    BILLOW_SEQUENTIAL, /* The whole step in one kernel, on one work-item. */
} billow_solver;

typedef struct billow_sim_options {
    billow_solver solver;
    bool profile;                 /* Time every kernel, for billow_sim_profile. */
    const char *kernel_directory; /* Kernel sources to use in place of the built-in ones. */
} billow_sim_options;

/* Copies the scene. `options` may be NULL. The device must outlive the simulation. */
BILLOW_API billow_sim *billow_sim_create(billow_device *device, const billow_scene *scene,
                                         const billow_sim_options *options, billow_error *error);
BILLOW_API void billow_sim_destroy(billow_sim *sim);

/* The finest resolution of `scene` that fits the device, and that the solver may run there. */
BILLOW_API int billow_largest_resolution(const billow_device *device, const billow_scene *scene,
                                         billow_solver kind);

/* --- Stepping --- */

/* Takes one step and waits for it. Steps divide each frame evenly, unless the scene fixes `dt`.
 * After BILLOW_DIVERGED the fields are spoilt, until billow_sim_reset. */
BILLOW_API bool billow_sim_step(billow_sim *sim, billow_error *error);

/* The same, but the steps divide the time left until `time` seconds, if that comes first. */
BILLOW_API bool billow_sim_step_toward(billow_sim *sim, double time, billow_error *error);

typedef struct billow_clock {
    int64_t step;
    int frame;   /* Frames completed: frame n ends at n / fps. */
    double time; /* s. */
} billow_clock;

BILLOW_API billow_clock billow_sim_clock(const billow_sim *sim);

/* Jumps in time, obstacles included, and leaves the fields alone. Setting the clock and then
 * writing every stored field restores a simulation bit for bit. */
BILLOW_API bool billow_sim_set_clock(billow_sim *sim, billow_clock clock, billow_error *error);

/* What a probe saw, interpolated to its position. */
typedef struct billow_sample {
    double velocity[3], pressure, density, temperature;
} billow_sample;

/* Newtons, or newtons per metre of depth in 2D. Pressure leaves out the hydrostatic part. */
typedef struct billow_force {
    double pressure[3], viscous[3];
} billow_force;

/* The last step, and the flow after it. */
typedef struct billow_stats {
    double dt;             /* s. */
    double cfl;            /* max |u| dt / h over components, of the velocity that advected. */
    double mass;           /* The integral of density: m^3, or m^2 in 2D. */
    double kinetic_energy; /* The mean of |u|^2 / 2, m^2/s^2. */
    double max_speed;      /* m/s, over components. */
    double divergence;     /* What the worst projection left, to compare with the tolerance. */
    int pressure_iterations;
    int projections;
    const billow_force *forces;  /* One per obstacle. Valid until the simulation next changes. */
    const billow_sample *probes; /* One per probe, likewise. */
} billow_stats;

BILLOW_API billow_stats billow_sim_stats(const billow_sim *sim);

/* --- Changing a running simulation. On failure it carries on as it was. --- */

/* Resamples the flow to `resolution` cells along the longest side. */
BILLOW_API bool billow_sim_resize(billow_sim *sim, int resolution, billow_error *error);
BILLOW_API bool billow_sim_set_solver(billow_sim *sim, billow_solver kind, billow_error *error);

/* Carries on with another scene, at its resolution. The flow and the clock are kept, unless the
 * domain's size changed. */
BILLOW_API bool billow_sim_set_scene(billow_sim *sim, const billow_scene *scene,
                                     billow_error *error);

/* Rebuilds the kernels from `kernel_directory`. */
BILLOW_API bool billow_sim_reload_kernels(billow_sim *sim, billow_error *error);

/* Goes back to time zero. */
BILLOW_API bool billow_sim_reset(billow_sim *sim, billow_error *error);

/* A soft ball of smoke, heat and motion. */
typedef struct billow_puff {
    double center[3], radius; /* m. */
    double density, fuel;
    double temperature; /* K. 0: none. */
    double velocity[3]; /* m/s. */
} billow_puff;

/* Adds a puff during the next step. */
BILLOW_API bool billow_sim_add_puff(billow_sim *sim, const billow_puff *puff, billow_error *error);

typedef struct billow_solve {
    int iterations;
    double residual; /* Worked out from the solution, relative to the right side, in L2. */
    double seconds;  /* Without the transfer of the right side, or the removal of its mean. */
} billow_solve;

/* Replaces BILLOW_PRESSURE with the p for which laplacian(p) is `rhs`, less its mean in each sealed
 * region, to the scene's tolerance. No gradient crosses a wall, and p is 0 on open sides. */
BILLOW_API bool billow_sim_solve_poisson(billow_sim *sim, const float *rhs, billow_solve *solve,
                                         billow_error *error);

/* --- Looking at it --- */

/* The scene as it runs now, with the present resolution. Valid until it is changed or resized. */
BILLOW_API const billow_scene *billow_sim_scene(const billow_sim *sim);
BILLOW_API billow_solver billow_sim_solver(const billow_sim *sim);
BILLOW_API billow_device *billow_sim_device(const billow_sim *sim);

typedef struct billow_grid {
    int cells[3];     /* 1 along the flat axis of a 2D scene. */
    int flat_axis;    /* -1 in 3D. */
    double cell_size; /* m. Cell (i, j, k) is centred on (i + 1/2, j + 1/2, k + 1/2) times this. */
} billow_grid;

BILLOW_API billow_grid billow_domain_grid(const billow_domain *domain);
BILLOW_API billow_grid billow_sim_grid(const billow_sim *sim);

/* Bytes held on the device. */
BILLOW_API uint64_t billow_sim_memory(const billow_sim *sim);

typedef enum billow_field {
    BILLOW_U, /* m/s on the faces across x, so nx + 1 to a row. V and W likewise. */
    BILLOW_V,
    BILLOW_W,
    BILLOW_DENSITY, /* Smoke. */
    BILLOW_FUEL,
    BILLOW_HEAT,     /* K above ambient. */
    BILLOW_FLAME,    /* The fuel that is alight. */
    BILLOW_PRESSURE, /* Pa, less the hydrostatic part. */
    BILLOW_STORED_FIELDS,
    BILLOW_TEMPERATURE = BILLOW_STORED_FIELDS, /* K: heat plus ambient. */
    BILLOW_SOLID, /* 1 where an obstacle holds the cell's centre, else 0. Read only. */
} billow_field;

/* How many values the field has along each axis, and in all. `size` may be NULL. */
BILLOW_API size_t billow_field_size(const billow_grid *grid, billow_field field, int size[3]);

/* Copy a whole field, indexed [z][y][x]. One that the scene does not use reads as zeros, and
 * comes into use when anything else is written to it. */
BILLOW_API bool billow_sim_read(billow_sim *sim, billow_field field, float *values,
                                billow_error *error);
BILLOW_API bool billow_sim_write(billow_sim *sim, billow_field field, const float *values,
                                 billow_error *error);

/* A stored field where it lies on the device. Value (x, y, z) is the float at
 * origin + x stride[0] + y stride[1] + z stride[2]. All fields share one layout, and the stride
 * along a flat axis is 0. */
typedef struct billow_field_view {
    cl_mem buffer; /* NULL if the scene does not use the field. */
    int origin, stride[3];
} billow_field_view;

/* Fields change buffers as they go, so ask again after each call that changes the simulation. */
BILLOW_API billow_field_view billow_sim_view(const billow_sim *sim, billow_field field);

/* The in-order queue that the simulation works in. Kernels put there see finished fields, and
 * the next step sees what they write. Calls may leave work in it. Change velocities with
 * billow_sim_write, which also renews the values beyond the sides and the top speed. */
BILLOW_API cl_command_queue billow_sim_queue(const billow_sim *sim);

/* The emitters and obstacles where they now stand, for kernels that include shapes.cl. */
typedef struct billow_shapes_view {
    cl_mem shapes; /* The obstacles, then the emitters. */
    cl_mem meshes; /* NULL if there is none. */
} billow_shapes_view;

BILLOW_API billow_shapes_view billow_sim_shapes(const billow_sim *sim);

/* An obstacle as the grid sees it. In 2D, areas and volumes are per metre of depth. */
typedef struct billow_body {
    double lower[3], upper[3]; /* m: its bounding box. */
    double volume;             /* m^3 of the cells whose centres it holds. */
    double frontal_area[3];    /* m^2 that it blocks, seen along each axis. */
} billow_body;

BILLOW_API bool billow_sim_body(billow_sim *sim, int obstacle, billow_body *body,
                                billow_error *error);

/* The share of its held values at which an emitter holds cells. That is 1, unless it is narrower
 * than a cell and so is spread over one. 0 if there is no such emitter. */
BILLOW_API double billow_sim_emitter_share(const billow_sim *sim, int emitter);

/* Describes up to `capacity` kernels, the slowest first, and returns how many it described. Then
 * the counts start again. */
BILLOW_API int billow_sim_profile(billow_sim *sim, billow_kernel_time *times, int capacity);

#endif
