#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/os.h"
#include "bench/bench.h"
#include "commands.h"
#include "run/request.h"
#include "validate/validate.h"
#ifdef BILLOW_HAVE_VIEWER
#include "viewer/viewer.h"
#endif

enum { MOST_GROUPS = 4 };

typedef struct command {
    const char *name, *arguments, *summary;
    int (*run)(const options *given);
    const struct argp *groups[MOST_GROUPS];
    size_t own_size; /* Bytes of zeros for `options.own` to point at. */
} command;

/* The first is the default. */
static const command commands[] = {
    {"view",
     "[SCENE]",
     "Open a scene in a window",
     command_view,
     {&scene_options, &device_options, &view_options, &size_option},
     0},
    {"run",
     "SCENE",
     "Simulate a scene without a window",
     command_run,
     {&scene_options, &device_options, &run_options, &size_option},
     sizeof(run_request)},
    {"bench",
     "[WORKLOAD...]",
     "Time the solver",
     command_bench,
     {&bench_options, &device_options, &size_option},
     sizeof(bench_request)},
    {"validate",
     "[CASE...]",
     "Compare with exact and published results",
     command_validate,
     {&validate_options, &device_options},
     sizeof(validate_request)},
    {"scenes",
     "[NAME]",
     "List the built-in scenes, or print one",
     command_scenes,
     {&name_argument},
     0},
    {"devices", NULL, "List the OpenCL devices", command_devices, {0}, 0},
};
enum { COMMANDS = sizeof commands / sizeof *commands };

#ifndef BILLOW_HAVE_VIEWER
static bool viewer_can_open(billow_error *why)
{
    return fail(why, BILLOW_BAD_INPUT,
                "this build of billow has no viewer. Use 'billow run', or install libglfw3-dev and "
                "python3-glad and build it again");
}

int command_view(const options *given)
{
    (void)given;
    billow_error why;
    viewer_can_open(&why);
    return report_failure(&why);
}
#endif

static int print_commands(void)
{
    puts("billow simulates smoke, fire and wind on any OpenCL device.\n");
    for (const command *row = commands; row < commands + COMMANDS; row++) {
        char usage[64];
        snprintf(usage, sizeof usage, row == commands ? "[%s] %s" : "%s %s", row->name,
                 row->arguments ? row->arguments : "");
        printf("  billow %-20s %s\n", usage, row->summary);
    }
    printf("  billow %-20s %s\n", "--version", "Print the version");
    puts("\nSCENE is a YAML file or a built-in name. 'billow COMMAND --help' lists the options.");
    return EXIT_SUCCESS;
}

typedef struct parsing {
    const command *row;
    options *given;
} parsing;

/* Gives each of the command's groups the same `options` to fill in. */
/* NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature. */
static error_t share_input(int key, char *text, struct argp_state *state)
{
    (void)text;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    const parsing *input = state->input;
    for (int i = 0; i < MOST_GROUPS && input->row->groups[i]; i++)
        state->child_inputs[i] = input->given;
    return 0;
}

/* `words` starts with a word that is not parsed. Bad options end the program. */
static void parse(const command *row, int count, char **words, options *given)
{
    struct argp_child children[MOST_GROUPS + 1] = {0};
    for (int i = 0; i < MOST_GROUPS; i++)
        children[i].argp = row->groups[i];
    struct argp parser = {NULL, share_input, row->arguments, row->summary, children, NULL, NULL};

    /* argp names the program after the first word, in help and in errors. */
    char title[64];
    char *first = words[0];
    snprintf(title, sizeof title, "billow %s", row->name);
    words[0] = title;
    argp_err_exit_status = EXIT_BAD_INPUT;
    argp_parse(&parser, count, words, ARGP_IN_ORDER, NULL, &(parsing){row, given});
    words[0] = first;
}

/* A run resumes with the solver that it had. A bad checkpoint is reported where it is loaded. */
static void recall_solver(options *given)
{
    billow_checkpoint saved;
    if (given->resume && !given->solver_given &&
        billow_checkpoint_read(given->resume, &saved, NULL)) {
        given->solver = saved.solver;
        billow_checkpoint_release(&saved);
    }
}

static int dispatch(int count, char **words)
{
    const command *row = commands;
    int skipped = 0;
    for (int i = 0; count > 1 && i < COMMANDS; i++) {
        if (strcmp(words[1], commands[i].name) == 0) {
            row = &commands[i];
            skipped = 1;
        }
    }
    options given = {.words = words,
                     .settings = (const char **)calloc(count + 1, sizeof *given.settings),
                     .frames = -1,
                     .own = calloc(1, row->own_size + 1)};
    int status = EXIT_FAILURE;
    if (given.settings && given.own) {
        parse(row, count - skipped, words + skipped, &given);
        recall_solver(&given);
        status = row->run(&given);
    }
    free(given.own);
    free((void *)given.settings);
    return status;
}

static int render_sample(const char *program, const billow_error *why)
{
    char folder[32] = "billow-plume";
    for (int number = 2; os_kind_of(folder) != OS_NOTHING; number++)
        snprintf(folder, sizeof folder, "billow-plume-%d", number);
    notify("%s", why->message);
    notify("rendering a short plume to PNG files instead");
    const char *words[] = {program, "run",    "plume",   "--resolution", "64",  "--frames",
                           "48",    "--size", "640x480", "--export",     "png", "--out",
                           folder,  NULL};
    return dispatch(sizeof words / sizeof *words - 1, (char **)words);
}

static bool is_one_of(const char *word, const char *const *choices)
{
    while (*choices && strcmp(word, *choices) != 0)
        choices++;
    return *choices != NULL;
}

int main(int count, char **words)
{
    setvbuf(stdout, NULL, _IOLBF, 0); /* So that a job's log is in order and up to date. */
    billow_error why;
    if (count < 2)
        return viewer_can_open(&why) ? dispatch(count, words) : render_sample(words[0], &why);
    if (count == 3 && strcmp(words[1], "help") == 0)
        return dispatch(count, (char **)(const char *[]){words[0], words[2], "--help", NULL});
    if (is_one_of(words[1], (const char *[]){"--help", "-h", "-?", "help", NULL}))
        return print_commands();
    if (is_one_of(words[1], (const char *[]){"--version", "-V", NULL}))
        return printf("billow %s\n", billow_version()) < 0;
    return dispatch(count, words);
}
