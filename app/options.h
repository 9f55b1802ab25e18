/* What the command line asks for. Strings point into argv, and are NULL if not given. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <argp.h>

#include "billow.h"

typedef enum display_mode { DISPLAY_AUTO, DISPLAY_SHARED, DISPLAY_COPY } display_mode;

typedef struct options {
    char **words; /* The whole command line, NULL-terminated. */

    /* From device_options. */
    const char *device;
    int threads; /* 0: all. */
    billow_solver solver;
    bool solver_given;
    const char *kernel_directory;
    bool profile;

    /* From scene_options. */
    const char *scene;
    const char **settings; /* Each --set, NULL-terminated. Never NULL itself. */
    int resolution;        /* 0: the scene's. */
    int frames;            /* Counted from time zero. Negative: not given. */
    const char *resume;

    /* From size_option: pixels, or 0 if not given. */
    int width, height;

    /* From view_options. */
    double target_fps; /* 0: not given. */
    display_mode display;
    const char *screenshot;

    /* What the command's own parser filled in, if its row gives an `own_size`. */
    void *own;
} options;

/* In the order of billow_solver, and then NULL. */
extern const char *const solver_names[];

/* Groups of options for a command's row. Each parser's input is the `options`. */
extern const struct argp device_options; /* --device --threads --solver --kernels --profile */
extern const struct argp scene_options;  /* SCENE --set --resolution --frames --resume */
extern const struct argp size_option;    /* --size */
extern const struct argp view_options;   /* --target-fps --display --screenshot */

/* Adds to `settings`, which has room for every word of the command line. */
void add_setting(options *given, const char *setting);

/* For parsers. On a bad value, these explain it and end the program with EXIT_BAD_INPUT. */
int64_t parse_integer(struct argp_state *state, const char *option, const char *text, int64_t least,
                      int64_t most);
double parse_number(struct argp_state *state, const char *option, const char *text, double least,
                    double most);

/* Two integers with `separator` between them, such as 1920x1080. `form` shows what is expected. */
void parse_pair(struct argp_state *state, const char *option, const char *text, const char *form,
                char separator, int64_t pair[2]);

/* The place of `text`, in any letter case, among the NULL-terminated `choices`. */
int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *const *choices);

/* A bit for each of the choices in a list with commas. */
unsigned parse_choices(struct argp_state *state, const char *option, const char *text,
                       const char *const *choices);

/* `text` itself, unless it is empty. */
const char *parse_path(struct argp_state *state, const char *option, const char *text);

#endif
