/* A scene: plain data that mirrors the YAML file. docs/scenes.md gives each key's unit, range and
 * default. */
#ifndef BILLOW_SCENE_H
#define BILLOW_SCENE_H

#include <stddef.h>
#include <stdint.h>

#include "error.h"
#include "look.h"

enum {
    BILLOW_NAME_SIZE = 64,
    BILLOW_PATH_SIZE = 4096,
    BILLOW_MAX_RESOLUTION = 16384,
    BILLOW_MAX_STEPS_PER_FRAME = 1000000,
    BILLOW_MAX_OBSTACLES = 255,
    BILLOW_MAX_EMITTERS = 1024,
    BILLOW_MAX_PROBES = 1024,
    BILLOW_MAX_KEYFRAMES = 100000,   /* In the whole scene. */
    BILLOW_MAX_TRIANGLES = 10000000, /* Likewise. */
};

typedef enum billow_side_type {
    BILLOW_WALL, /* No-slip. */
    BILLOW_SLIP,
    BILLOW_OPEN, /* Fluid leaves freely, and ambient air comes in. */
    BILLOW_PERIODIC,
    BILLOW_INFLOW,
} billow_side_type;

typedef enum billow_profile { BILLOW_UNIFORM, BILLOW_PARABOLIC } billow_profile;

typedef struct billow_side {
    billow_side_type type;
    double velocity[3];     /* m/s: of a sliding wall, or the mean of an inflow. */
    billow_profile profile; /* Of an inflow: parabolic between each pair of no-slip walls. */
    double temperature;     /* K. 0 leaves a wall adiabatic and an inflow at ambient. */
} billow_side;

typedef struct billow_domain {
    double size[3];       /* m, from the origin. A zero extent makes the scene 2D. */
    int resolution;       /* Cells along the longest side. */
    billow_side sides[6]; /* x_min, x_max, y_min, y_max, z_min, z_max. */
} billow_domain;

typedef struct billow_timing {
    double fps;
    int frames;
    double cfl;    /* 0 picks what suits the scheme. */
    double dt;     /* s. Above 0, it fixes the step. */
    double settle; /* s before forces are averaged. Negative: the first half of the run. */
} billow_timing;

typedef struct billow_fluid {
    double mass_density;        /* kg/m^3. */
    double viscosity;           /* m^2/s. */
    double diffusivity;         /* m^2/s, of smoke and fuel. */
    double thermal_diffusivity; /* m^2/s. */
    double temperature;         /* K, ambient and initial. */
    double thermal_expansion;   /* 1/K. */
    double gravity[3];          /* m/s^2. */
    double body_force[3];       /* m/s^2, the same everywhere. */
    double wind[3];             /* m/s of the air outside the open sides, and at the start. */
    double smoke_weight;        /* Smoke of density 1 makes the fluid heavier by this fraction. */
    double fading;              /* 1/s, of smoke. */
    double cooling;             /* 1/s, of the temperature above ambient. */
    double vorticity;           /* 1/s: confinement strength. */
    double turbulence;          /* m/s^2 of swirling noise where there is smoke or heat. */
    double turbulence_scale;    /* m. */
    int turbulence_seed;
} billow_fluid;

typedef struct billow_fire {
    double ignition;  /* K above which fuel burns. */
    double burn_rate; /* 1/s. */
    double heat;      /* K gained per unit of fuel burnt. */
    double soot;      /* Smoke made per unit of fuel burnt. */
    double expansion; /* Volumes of gas made per unit of fuel burnt. */
    double radiation; /* 1/s: cooling rate 1000 K above ambient. It grows with the cube of that. */
} billow_fire;

typedef enum billow_pattern { BILLOW_STILL, BILLOW_TAYLOR_GREEN } billow_pattern;

typedef struct billow_initial {
    double velocity[3];     /* m/s, uniform. */
    billow_pattern pattern; /* Added to it. Taylor-Green fits one period into the domain. */
    double amplitude;       /* m/s, of the pattern. */
} billow_initial;

typedef enum billow_advection {
    BILLOW_SEMI_LAGRANGIAN,
    BILLOW_MACCORMACK,
    BILLOW_FLUX,
} billow_advection;

typedef struct billow_numerics {
    billow_advection advection;
    double tolerance;
} billow_numerics;

typedef enum billow_shape_type {
    BILLOW_SPHERE,
    BILLOW_BOX,
    BILLOW_CYLINDER, /* About its own Z axis, as is the torus. */
    BILLOW_TORUS,
    BILLOW_MESH,
} billow_shape_type;

typedef enum billow_units {
    BILLOW_NO_UNITS, /* The mesh's longest side becomes size[0]. */
    BILLOW_METRES,
    BILLOW_CENTIMETRES,
    BILLOW_MILLIMETRES,
    BILLOW_INCHES,
    BILLOW_FEET,
} billow_units;

typedef enum billow_up_axis {
    BILLOW_UP_BY_FORMAT, /* Y for OBJ and glTF, Z for STL and PLY. */
    BILLOW_X_UP,
    BILLOW_Y_UP,
    BILLOW_Z_UP,
} billow_up_axis;

typedef struct billow_keyframe {
    double time; /* s. */
    double center[3];
    double rotation[3];
    double strength; /* Scales what an emitter gives. */
} billow_keyframe;

typedef struct billow_shape {
    billow_shape_type type;
    double center[3];            /* m. */
    double rotation[3];          /* Degrees about X, then Y, then Z. */
    double radius;               /* m. */
    double size[3];              /* m, of a box. A mesh uses the first. */
    double height;               /* m, of a cylinder. */
    double tube_radius;          /* m, of a torus. */
    char file[BILLOW_PATH_SIZE]; /* Of a mesh: a path, or "builtin:" and a name. */
    billow_units units;          /* Of the file's coordinates. */
    billow_up_axis up;           /* The file's axis that becomes Z. */
    bool hollow;                 /* Only the surface counts. */
    double move[3];              /* m/s. */
    double spin[3];              /* Degrees/s about the world's axes, through the centre. */
    billow_keyframe *keyframes;
    int keyframe_count;
} billow_shape;

typedef struct billow_emitter {
    char name[BILLOW_NAME_SIZE];
    billow_shape shape;
    double density, fuel; /* Covered cells hold no less than these. */
    double temperature;   /* K. Cells stay at least this far from ambient. 0: none. */
    double density_rate, fuel_rate, temperature_rate; /* Added per second. */
    double velocity[3]; /* m/s that covered cells hold, unless all zero. Turns with the shape. */
    double from, until; /* s. */
    double noise;       /* 0 to 1: how deeply noise cuts into the emission. */
    double noise_scale; /* m. */
    double noise_rate;  /* 1/s. */
    int seed;
} billow_emitter;

typedef struct billow_obstacle {
    char name[BILLOW_NAME_SIZE]; /* Empty: no force is reported. */
    billow_shape shape;
    double reference_area; /* m^2 (m in 2D), for coefficients. 0: the frontal area. */
} billow_obstacle;

typedef struct billow_probe {
    char name[BILLOW_NAME_SIZE];
    double position[3]; /* m. */
} billow_probe;

typedef struct billow_scene {
    char name[BILLOW_NAME_SIZE]; /* The file's stem, or the built-in name. */
    billow_domain domain;
    billow_timing time;
    billow_fluid fluid;
    billow_fire fire;
    billow_initial initial;
    billow_numerics solver;
    billow_camera camera;
    billow_look look;
    billow_emitter *emitters;
    billow_obstacle *obstacles;
    billow_probe *probes;
    int emitter_count, obstacle_count, probe_count;
} billow_scene;

/* Starting points for a scene that is built in code, whose lists the caller owns. */
BILLOW_API billow_scene billow_scene_defaults(void);
BILLOW_API billow_emitter billow_emitter_defaults(void);
BILLOW_API billow_obstacle billow_obstacle_defaults(void);

/* Reads a file or a built-in scene. `settings` is NULL, or a NULL-terminated list of "key=value"
 * that count as if the file said so. Release the result with billow_scene_free. */
BILLOW_API billow_scene *billow_scene_load(const char *path_or_name, const char *const *settings,
                                           billow_error *error);

/* The same from YAML text. Mesh files are relative to the working directory. */
BILLOW_API billow_scene *billow_scene_parse(const char *yaml, const char *const *settings,
                                            billow_error *error);

/* YAML that parses back to the same scene. Release it with free. */
BILLOW_API char *billow_scene_format(const billow_scene *scene, billow_error *error);

/* Checks every range, and that the keys agree with each other. */
BILLOW_API bool billow_scene_check(const billow_scene *scene, billow_error *error);

BILLOW_API billow_scene *billow_scene_copy(const billow_scene *scene, billow_error *error);
BILLOW_API void billow_scene_free(billow_scene *scene);

typedef struct billow_builtin {
    char name[BILLOW_NAME_SIZE];
    char summary[256]; /* The comment on its first line. */
    const char *text;  /* YAML. Never freed. */
} billow_builtin;

/* Describes the built-in scene at `index`, counting from 0. False past the last. */
BILLOW_API bool billow_scene_builtin(int index, billow_builtin *builtin);

/* Where the shape's centre is at `time` seconds. */
BILLOW_API void billow_shape_center(const billow_shape *shape, double time, double center[3]);

typedef struct billow_mesh_info {
    double size[3]; /* m, before any rotation. */
    int triangles;
    bool solid;        /* It encloses some volume, unlike a sheet or an open room. */
    uint32_t checksum; /* Of its triangles, wherever the file lies. */
} billow_mesh_info;

/* Reads a mesh shape's file. */
BILLOW_API bool billow_mesh_describe(const billow_shape *shape, billow_mesh_info *info,
                                     billow_error *error);

/* --- The table of keys, for editors --- */

typedef enum billow_key_type {
    BILLOW_KEY_NUMBER,    /* double. */
    BILLOW_KEY_INTEGER,   /* int. */
    BILLOW_KEY_VECTOR,    /* double[3]. */
    BILLOW_KEY_COLOR,     /* double[3]: red, green, blue. */
    BILLOW_KEY_SWITCH,    /* bool. */
    BILLOW_KEY_CHOICE,    /* An enum: the index into `choices`. */
    BILLOW_KEY_NAME,      /* char[BILLOW_NAME_SIZE]. */
    BILLOW_KEY_PATH,      /* char[BILLOW_PATH_SIZE]. */
    BILLOW_KEY_SECTION,   /* A struct that `keys` describes. */
    BILLOW_KEY_GROUP,     /* The same, but a file lists its keys among those of its owner. */
    BILLOW_KEY_LIST,      /* Structs that `keys` describes: see billow_list_count. */
    BILLOW_KEY_SHORTHAND, /* Sets other keys as a file is read, and holds no value itself. */
} billow_key_type;

/* A table is an array of these that ends with a NULL name. It describes one struct: the owner. */
typedef struct billow_key {
    const char *name;
    billow_key_type type;
    size_t offset;    /* Of the value in its owner. */
    const char *unit; /* NULL or empty if it has none. */
    double min, max;  /* Inclusive. Of each component, or of a list's length. */
    double initial[3];
    const char *const *choices; /* Ends with NULL. */
    const struct billow_key *keys;
    size_t item_size, count_offset; /* Of a list. */
    unsigned only; /* Unless 0, it applies when this has the bit of the table's first choice. */
    bool uniform;  /* One number may stand for all three. */
    bool always;   /* Saved even at its default. */
    const char *help;
} billow_key;

/* The table that describes a billow_scene. */
BILLOW_API const billow_key *billow_scene_keys(void);

/* Where the key's value lies. For a section or a group, that is the owner of its `keys`. */
BILLOW_API void *billow_key_value(const billow_key *key, const void *owner);

/* Whether `key`, a row of `table`, has any effect. A box has no radius, for one. */
BILLOW_API bool billow_key_applies(const billow_key *table, const billow_key *key,
                                   const void *owner);

BILLOW_API int billow_list_count(const billow_key *list, const void *owner);
BILLOW_API void *billow_list_item(const billow_key *list, const void *owner, int index);

/* These change a scene that came from billow_scene_load, _parse or _copy, and may move the list's
 * items. A new item comes last and holds the defaults. */
BILLOW_API void *billow_list_add(const billow_key *list, void *owner, billow_error *error);
BILLOW_API void billow_list_remove(const billow_key *list, void *owner, int index);
BILLOW_API billow_emitter *billow_scene_add_emitter(billow_scene *scene, billow_error *error);
BILLOW_API billow_obstacle *billow_scene_add_obstacle(billow_scene *scene, billow_error *error);
BILLOW_API void billow_scene_remove_emitter(billow_scene *scene, int index);
BILLOW_API void billow_scene_remove_obstacle(billow_scene *scene, int index);

#endif
