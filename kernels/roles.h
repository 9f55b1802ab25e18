/* How buffers reach an operator. This file is both C and OpenCL C. */
#ifndef ROLES_H
#define ROLES_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#define BUFFER(type) global type *
#else
#define BUFFER(type) cl_mem
#endif

/* The carried scalars. Smoke and fuel are amounts per volume; heat is kelvins above ambient. */
enum { SMOKE, FUEL, HEAT, SCALAR_COUNT, AMOUNT_COUNT = HEAT };

/* The roles that a buffer can play. An operator sees a null pointer in those left unbound. */
typedef struct fields {
    BUFFER(float) velocity[3];
    BUFFER(float) next_velocity[3];
    BUFFER(float) base_velocity[3];  /* What a stage or an implicit solve starts from. */
    BUFFER(float) early_velocity[3]; /* The first Runge-Kutta stage. */
    BUFFER(float) acceleration[3];   /* At cell centres. */
    BUFFER(float) scalar[SCALAR_COUNT];
    BUFFER(float) next_scalar[SCALAR_COUNT];
    BUFFER(float) input;
    BUFFER(float) output;
    BUFFER(float) source;
    BUFFER(float) pressure;
    BUFFER(float) flame;
    BUFFER(float) residual[2]; /* Of the finest multigrid level, and of all the others. */
    BUFFER(float) correction[2];
    BUFFER(float) draft[2];
    BUFFER(float) weights; /* Of the coarse levels' faces. */
    BUFFER(ushort) links;  /* The finest level's, packed. */
    BUFFER(struct brick) bricks;
    BUFFER(uchar) solids;
    BUFFER(uint) walls[3];
    BUFFER(uint) labels;
    BUFFER(uint) ledger[3];
    BUFFER(const struct shape) shapes;
    BUFFER(const float4) meshes;
    BUFFER(struct control) control;
    BUFFER(float) report;
} fields;

/* Lists of roles call X(argument, member) for each. */
#define ONE(X, name) X(name, name)
#define PAIR(X, name) X(name##_0, name[0]) X(name##_1, name[1])
#define TRIO(X, name) PAIR(X, name) X(name##_2, name[2])
#define SCALARS(X, name) TRIO(X, name)

// clang-format off
/* Every role, in the order of `fields`. */
#define ROLES(X)                                                                                   \
    TRIO(X, velocity) TRIO(X, next_velocity) TRIO(X, base_velocity) TRIO(X, early_velocity)        \
    TRIO(X, acceleration) SCALARS(X, scalar) SCALARS(X, next_scalar)                               \
    ONE(X, input) ONE(X, output) ONE(X, source) ONE(X, pressure) ONE(X, flame)                     \
    PAIR(X, residual) PAIR(X, correction) PAIR(X, draft) ONE(X, weights) ONE(X, links)             \
    ONE(X, bricks) ONE(X, solids) TRIO(X, walls) ONE(X, labels) TRIO(X, ledger)                    \
    ONE(X, shapes) ONE(X, meshes) ONE(X, control) ONE(X, report)

/* A launch costs the host time for each argument, so a kernel takes only its operator's kit. */
#define BASIC_KIT(X) ONE(X, solids) ONE(X, control)
#define CELL_KIT(X) BASIC_KIT(X) TRIO(X, velocity) ONE(X, input) ONE(X, output)
#define SWEEP_KIT(X)                                                                               \
    CELL_KIT(X) SCALARS(X, scalar) SCALARS(X, next_scalar) ONE(X, flame) ONE(X, bricks)
#define FLOW_KIT(X)                                                                                \
    CELL_KIT(X) TRIO(X, next_velocity) SCALARS(X, scalar) ONE(X, source) ONE(X, pressure)
#define FORCE_KIT(X)                                                                               \
    FLOW_KIT(X) TRIO(X, base_velocity) TRIO(X, early_velocity) TRIO(X, acceleration)               \
    TRIO(X, walls) ONE(X, shapes)
#define SOLVE_KIT(X)                                                                               \
    CELL_KIT(X) ONE(X, source) ONE(X, pressure) PAIR(X, residual) PAIR(X, correction) ONE(X, links)
#define LEVEL_KIT(X)                                                                               \
    BASIC_KIT(X) PAIR(X, residual) PAIR(X, correction) PAIR(X, draft) ONE(X, weights) ONE(X, links)
#define SHAPE_KIT(X)                                                                               \
    CELL_KIT(X) SCALARS(X, scalar) ONE(X, source) ONE(X, pressure) TRIO(X, walls) ONE(X, labels)   \
    TRIO(X, ledger) ONE(X, shapes) ONE(X, meshes) ONE(X, report)
// clang-format on

#define ROLE_ID(argument, member) ROLE_##argument,
enum { ROLES(ROLE_ID) ROLE_COUNT };

/* For kernels: a kit as parameters, and the task `t` that they make with a world and a pass. */
#define ROLE_PARAMETER(argument, member) , global void *restrict argument
#define SHARED_ROLE_PARAMETER(argument, member) , global void *argument
#define CLEAR_ROLE(argument, member) t.f.member = 0;
#define BIND_ROLE(argument, member) t.f.member = argument;
#define BEGIN_TASK(kit) \
    task t;             \
    t.world = w;        \
    t.pass = p;         \
    ROLES(CLEAR_ROLE)   \
    kit(BIND_ROLE)

#endif
