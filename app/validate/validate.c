#include "validate/validate.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/os.h"
#include "commands.h"
#include "validate/cases.h"

typedef struct validation_case {
    const char *name, *summary;
    void (*run)(trial *t);
} validation_case;

static const validation_case cases[] = {
    {"decaying-vortex", "Drifting 2D vortices, against the exact solution",
     validate_decaying_vortex},
    {"poiseuille", "Flow between two walls, against the exact solution", validate_poiseuille},
    {"lid-cavity", "Centre lines, against Ghia, Ghia and Shin (1982)", validate_lid_cavity},
    {"heated-cavity", "Heat transfer, against de Vahl Davis (1983)", validate_heated_cavity},
    {"taylor-green", "Re 1600, against Wang et al. (2013)", validate_taylor_green},
    {"sphere-100", "Re 100, against Johnson and Patel (1999)", validate_steady_sphere},
    {"sphere-300", "Re 300, against Johnson and Patel (1999)", validate_shedding_sphere},
    {"cylinder", "Re 100, against Liu, Zheng and Sung (1998)", validate_cylinder},
    {"plate", "A square plate at Re 20,000, against a handbook", validate_plate},
    {"chambers", "Smoke in two sealed chambers, for 200 steps", validate_chambers},
    {"sheet", "Smoke against an oblique sheet, for 200 steps", validate_sheet},
    {"blob", "A smooth blob, carried once around", validate_blob},
    {"plume", "The height of smoke at 0.6 s, by grid and frame rate", validate_plume},
};
enum { CASES = sizeof cases / sizeof *cases };

/* --- Options --- */

enum { QUICK = 1024, CURVES, SET };

static void add_method_setting(struct argp_state *state, const char *text)
{
    if (strncasecmp(text, "solver.", strlen("solver.")) != 0 &&
        strncasecmp(text, "time.cfl", strlen("time.cfl")) != 0)
        argp_error(state,
                   "--set takes a key of solver, or time.cfl, not '%s': the rest define the cases",
                   text);
    add_setting(state->input, text);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    options *given = state->input;
    validate_request *request = given->own;
    const char *names[CASES + 1] = {NULL};
    switch (key) {
    case ARGP_KEY_ARG:
        for (int n = 0; n < CASES; n++)
            names[n] = cases[n].name;
        request->chosen |= parse_choices(state, "CASE", text, names);
        return 0;
    case QUICK:
        request->quick = true;
        return 0;
    case CURVES:
        request->curves = parse_path(state, "--curves", text);
        return 0;
    case SET:
        add_method_setting(state, text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static char *list_cases(int key, const char *text, void *input)
{
    (void)input;
    char *list = NULL;
    size_t size = 0;
    FILE *stream = key == ARGP_KEY_HELP_POST_DOC ? open_memstream(&list, &size) : NULL;
    if (!stream)
        return (char *)text;
    fputs("Cases (all, if none is named):\n", stream);
    for (int n = 0; n < CASES; n++)
        fprintf(stream, "  %-17s %s\n", cases[n].name, cases[n].summary);
    fclose(stream);
    return list;
}

const struct argp validate_options = {
    .options =
        (const struct argp_option[]){
            {0, 0, 0, 0, "Validation:", 1},
            {"quick", QUICK, 0, 0, "Run small versions, which suit a CPU", 0},
            {"curves", CURVES, "DIR", 0, "Write each case's curves to DIR/CASE.csv", 0},
            {"set", SET, "KEY=VALUE", 0, "Change a key of solver, or time.cfl", 0},
            {0},
        },
    .parser = parse_option,
    .help_filter = list_cases,
};

/* --- Running --- */

static void run_with_curves(const validation_case *c, trial *t, const char *folder)
{
    char *text = NULL, *path = NULL;
    size_t size = 0;
    t->curves = open_memstream(&text, &size);
    if (t->curves) {
        fputs("curve,x,y\n", t->curves);
        c->run(t);
    }
    if (!t->curves || fclose(t->curves) != 0 || asprintf(&path, "%s/%s.csv", folder, c->name) < 0) {
        fail(&t->error, BILLOW_OUT_OF_MEMORY, "the host has no memory for the curves");
    } else {
        if (!trial_failed(t))
            os_write_file(path, text, size, &t->error);
        free(path);
    }
    free(text);
}

/* A case that cannot finish does not stop the others. Returns the exit status. */
static int run_cases(const options *given, billow_device *device)
{
    const validate_request *request = given->own;
    int passed = 0, missed = 0, unfinished = 0;
    const double start = os_seconds();
    print_finding_titles();
    for (int n = 0; n < CASES; n++) {
        if (request->chosen && !(request->chosen >> n & 1))
            continue;
        printf("%s: %s\n", cases[n].name, cases[n].summary);
        trial t = {.given = given, .device = device, .quick = request->quick};
        if (request->curves)
            run_with_curves(&cases[n], &t, request->curves);
        else
            cases[n].run(&t);
        trial_stop(&t);
        passed += t.passed;
        missed += t.missed;
        if (!trial_failed(&t))
            continue;
        if (report_failure(&t.error) == EXIT_BAD_INPUT)
            return EXIT_BAD_INPUT;
        unfinished++;
    }
    printf("\n%d within bounds, %d out of bounds", passed, missed);
    if (unfinished)
        printf(", and %d of the cases did not finish", unfinished);
    printf(", in %.1f s\n", os_seconds() - start);
    return missed || unfinished ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_validate(const options *given)
{
    const validate_request *request = given->own;
    billow_error error;
    if (request->curves && !os_make_folders(request->curves, &error))
        return report_failure(&error);
    billow_device *device = open_device(given, &error);
    if (!device)
        return report_failure(&error);
    const billow_device_info *info = billow_device_describe(device);
    if (!info->is_gpu && !request->quick)
        notify("the full cases take hours on a CPU. --quick runs small ones in a minute or two");
    printf("Device  %s, %s cases\n\n", info->name, request->quick ? "quick" : "full");
    const int status = run_cases(given, device);
    billow_device_close(device);
    return status;
}
