/* Bodies in a stream along x. Their width and the stream's speed are both 1. */
#include <math.h>

#include "forces.h"
#include "validate/cases.h"

typedef enum quantity { DRAG, WAKE_LENGTH, STROUHAL, LIFT_AMPLITUDE, QUANTITIES } quantity;

static const char *const quantity_names[] = {"drag coefficient", "wake length", "Strouhal number",
                                             "lift amplitude"};

typedef struct body_run {
    int cells, resolution; /* Across the body, and along the domain. */
    double area;           /* That the coefficients refer to. */
    const char *settings;
} body_run;

typedef struct body_case {
    const char *scene;
    body_run coarse, fine, quick;
    struct {
        double value, bound; /* A value of 0: not compared. */
    } published[QUANTITIES];
} body_case;

/* Whole swings of the lift, from one rise through zero to the next. */
typedef struct swings {
    double time, lift; /* Of the last step. */
    double least, most;
    double first_rise, last_rise;
    int rises;
} swings;

static void follow_lift(swings *s, double time, double lift)
{
    if (s->lift < 0 && lift >= 0) {
        s->last_rise = time - (time - s->time) * lift / (lift - s->lift);
        s->first_rise = s->rises++ ? s->first_rise : s->last_rise;
    }
    s->least = fmin(s->least, lift);
    s->most = fmax(s->most, lift);
    s->time = time;
    s->lift = lift;
}

/* From the rear of the body to where the flow on its axis turns downstream again. */
static double wake_length(trial *t, int cells)
{
    const field u = trial_read(t, BILLOW_U);
    const double *center = t->scene->obstacles[0].shape.center, rear = center[0] + 0.5;
    double length = NAN, before = 0;
    for (int n = 0; n <= 3 * cells; n++) {
        const double distance = n * u.cell_size;
        const double speed = field_at(&u, rear + distance, center[1], center[2]);
        trial_plot(t, distance, speed, "wake/%d cells", cells);
        if (before < 0 && speed >= 0)
            length = distance - u.cell_size * speed / (speed - before);
        before = speed;
    }
    return length;
}

static bool measure_body(trial *t, const body_case *c, body_run run, double values[QUANTITIES])
{
    if (!trial_start(t, c->scene, "domain.resolution=%d obstacles.0.reference_area=%.9g%s",
                     run.resolution, run.area, run.settings))
        return false;
    force_log *log = force_log_create(t->sim, t->scene->time.settle, &t->error);
    const double unit = t->scene->fluid.mass_density * run.area / 2;
    swings lift = {.least = INFINITY, .most = -INFINITY};
    while (trial_step(t, trial_length(t))) {
        const billow_force *force = billow_sim_stats(t->sim).forces;
        const double time = trial_time(t), up = (force->pressure[2] + force->viscous[2]) / unit;
        force_log_add(log, t->sim);
        trial_plot(t, time, (force->pressure[0] + force->viscous[0]) / unit, "drag/%d cells",
                   run.cells);
        trial_plot(t, time, up, "lift/%d cells", run.cells);
        if (time >= t->scene->time.settle)
            follow_lift(&lift, time, up);
    }
    force_summary summary;
    const bool ok = !trial_failed(t) && force_log_summarize(log, t->sim, 0, &summary, &t->error);
    force_log_destroy(log);
    if (!ok)
        return false;
    values[DRAG] = summary.drag;
    values[WAKE_LENGTH] = c->published[WAKE_LENGTH].value ? wake_length(t, run.cells) : NAN;
    values[STROUHAL] = (lift.rises - 1) / (lift.last_rise - lift.first_rise);
    values[LIFT_AMPLITUDE] = (lift.most - lift.least) / 2;
    return true;
}

/* Returns the largest relative error. */
static double compare_body(trial *t, const body_case *c, body_run run, double slack)
{
    double values[QUANTITIES], largest = 0;
    if (!measure_body(t, c, run, values))
        return NAN;
    for (quantity q = 0; q < QUANTITIES; q++) {
        const finding found = {values[q], c->published[q].value, RELATIVE,
                               slack * c->published[q].bound};
        if (found.published == 0)
            continue;
        trial_report(t, found, "%d cells across: %s", run.cells, quantity_names[q]);
        largest = worse(largest, fabs(found.measured / found.published - 1));
    }
    return largest;
}

static void validate_body(trial *t, const body_case *c)
{
    for (quantity q = 0; q < QUANTITIES; q++)
        if (c->published[q].value != 0)
            trial_plot(t, 0, c->published[q].value, "published %s", quantity_names[q]);
    if (t->quick) {
        compare_body(t, c, c->quick, (double)c->fine.cells / c->quick.cells);
        return;
    }
    const double coarse = compare_body(t, c, c->coarse, NAN);
    const double fine = compare_body(t, c, c->fine, 1);
    const bool bounded = !isnan(c->published[DRAG].bound);
    trial_report(t, (finding){fine / coarse, NAN, AT_MOST, bounded ? 1 : NAN},
                 "Largest error, fine over coarse");
}

/* Quick runs have a smaller tunnel. Two slip sides cut a sphere to a quarter, as mirrors. */
#define QUARTER " domain.size=[8,3,3] obstacles.0.center=[3,0,0] emitters.0=null"
#define STEADY " fluid.viscosity=0.01 emitters.0=null time.frames=44 time.settle=21"

/* Johnson and Patel (1999). */
void validate_steady_sphere(trial *t)
{
    static const body_case sphere = {
        .scene = "sphere",
        .coarse = {8, 104, M_PI / 4, STEADY},
        .fine = {24, 312, M_PI / 4, STEADY},
        .quick = {8, 64, M_PI / 16, QUARTER " fluid.viscosity=0.01 time.frames=24 time.settle=11"},
        .published = {[DRAG] = {1.10, 0.05}, [WAKE_LENGTH] = {0.88, 0.08}},
    };
    validate_body(t, &sphere);
}

void validate_shedding_sphere(trial *t)
{
    static const body_case sphere = {
        .scene = "sphere",
        .coarse = {8, 104, M_PI / 4, ""},
        .fine = {24, 312, M_PI / 4, ""},
        .quick = {8, 64, M_PI / 16, QUARTER " time.frames=44 time.settle=21"},
        .published = {[DRAG] = {0.656, 0.05}},
    };
    validate_body(t, &sphere);
}

/* Liu, Zheng and Sung (1998). */
void validate_cylinder(trial *t)
{
    static const body_case cylinder = {
        .scene = "cylinder",
        .coarse = {8, 320, 1, ""},
        .fine = {24, 960, 1, ""},
        .quick = {8, 160, 1,
                  " domain.size=[20,0,16] obstacles.0.center=[8,0,8]"
                  " emitters.0.center=[9.2,0,8]"},
        .published =
            {[DRAG] = {1.350, 0.05}, [STROUHAL] = {0.164, 0.03}, [LIFT_AMPLITUDE] = {0.339, 0.10}},
    };
    validate_body(t, &cylinder);
}

/* The Aeronautical Engineer's Data Book, Fig. 5.13(b). */
void validate_plate(trial *t)
{
    static const body_case plate = {
        .scene = "plate",
        .coarse = {8, 96, 1, ""},
        .fine = {20, 240, 1, ""},
        .quick = {4, 32, 1,
                  " domain.size=[8,6,6] obstacles.0.center=[3,3,3]"
                  " emitters.0.center=[4,3.1,3] time.frames=30 time.settle=10"},
        .published = {[DRAG] = {1.17, NAN}},
    };
    validate_body(t, &plate);
}
