/* The projection, judged by the divergence that the host finds. */
#include <stdlib.h>

#include "lab.h"

/* A step this short advects nothing, and leaves the projection alone to act. */
#define ONLY_PROJECT "time: {dt: 1e-7}\n"
#define BALL "obstacles: [{shape: sphere, center: [0.5, 0.4, 0.3], radius: 0.17}]\n"

static double share_left(billow_sim *sim, uint64_t seed)
{
    test_random random = {seed};
    lab_shake(sim, &random, 1.0);
    const double before = lab_divergence(sim);
    lab_steps(sim, 1);
    return lab_divergence(sim) / before;
}

Test(projection, reports_the_divergence_that_the_host_finds)
{
    const char *sides[] = {"{all: slip}", "{all: open}", "{all: wall, z_max: open, x_min: open}",
                           "{all: periodic, y_min: wall, y_max: open}"};
    for (int n = 0; n < 4; n++) {
        for (int solver = BILLOW_PARALLEL; solver <= BILLOW_SEQUENTIAL - (n == 3); solver++) {
            const char *yaml = test_format(
                ONLY_PROJECT "domain: {size: [1, 0.74, 0.56], resolution: 23, boundaries: %s}",
                sides[n]);
            billow_sim *sim = lab_start_on((billow_solver)solver, yaml);
            const double left = share_left(sim, (uint64_t)n);
            cr_assert(left <= 1e-3, "%g is left with %s", left, sides[n]);
            assert_close(billow_sim_stats(sim).divergence, left, 0.02 * left + 1e-7);
        }
    }
}

Test(projection, reaches_a_tight_tolerance_around_an_obstacle)
{
    billow_sim *sim = lab_start(ONLY_PROJECT BALL "domain: {resolution: 37}\n"
                                                  "solver: {tolerance: 1e-6}");
    cr_assert(share_left(sim, 1) <= 1e-6);
}

static double broad_swell(const double p[3], billow_field which)
{
    return sin(M_PI * p[which]) * cos(2.0 * M_PI * p[(which + 1) % 3]) + p[2] * (1.0 - p[2]);
}

Test(projection, needs_no_more_iterations_on_a_finer_grid)
{
    for (int resolution = 16; resolution <= 128; resolution = 2 * resolution - 3) {
        billow_sim *sim = lab_start(ONLY_PROJECT BALL "domain: {resolution: %d}", resolution);
        lab_fill_velocity(sim, broad_swell);
        lab_steps(sim, 1);
        const int iterations = billow_sim_stats(sim).pressure_iterations;
        cr_assert(iterations >= 2 && iterations <= 7, "%d at %d", iterations, resolution);
    }
}

Test(projection, balances_a_body_force_with_hydrostatic_pressure)
{
    billow_sim *sim = lab_start("domain: {resolution: 20}\nsolver: {tolerance: 1e-5}\n"
                                "fluid: {preset: water, viscosity: 0, body_force: [0, 0, -10]}");
    lab_steps(sim, 5);
    const lab_field p = lab_read(sim, BILLOW_PRESSURE);
    const double weight = billow_sim_scene(sim)->fluid.mass_density * 10.0 * 0.95;
    assert_close(*lab_at(p, 3, 4, 0) - *lab_at(p, 3, 4, 19), weight, 1e-4 * weight);
    cr_assert(billow_sim_stats(sim).max_speed < 1e-4);
}

Test(projection, leaves_still_air_still)
{
    billow_sim *sim = lab_start(BALL "domain: {resolution: 12}");
    lab_steps(sim, 3);
    cr_assert_eq(billow_sim_stats(sim).max_speed, 0.0);
    cr_assert_eq(billow_sim_stats(sim).pressure_iterations, 0);
}

static double standing_wave(const double p[3], billow_field which)
{
    (void)which;
    return cos(M_PI * p[0]) * cos(2.0 * M_PI * p[2]);
}

Test(projection, solves_a_poisson_problem_on_its_own)
{
    for (int solver = BILLOW_PARALLEL; solver <= BILLOW_SEQUENTIAL; solver++) {
        billow_sim *sim = lab_start_on((billow_solver)solver, "domain: {resolution: 24}");
        lab_fill(sim, BILLOW_PRESSURE, standing_wave);
        const lab_field rhs = lab_read(sim, BILLOW_PRESSURE);
        for (size_t n = 0; n < rhs.count; n++)
            rhs.values[n] = 7.0f - (float)(5.0 * M_PI * M_PI) * rhs.values[n];
        billow_solve solve;
        billow_error error;
        assert_ok(billow_sim_solve_poisson(sim, rhs.values, &solve, &error), error);
        cr_assert(solve.iterations > 0 && solve.residual <= 1e-3);
        cr_assert(lab_mean_error(lab_read(sim, BILLOW_PRESSURE), standing_wave) < 3e-3);
    }
}

/* The coarse levels misjudge what a small door lets through, so V-cycles alone would diverge. */
Test(projection, drives_an_inflow_through_a_small_door)
{
    billow_sim *sim = lab_start(
        "domain: {resolution: 40, boundaries: {x_min: {type: inflow, velocity: [0.01, 0, 0]},\n"
        "                                      x_max: open}}\nsolver: {tolerance: 1e-4}\n"
        "obstacles: [{shape: box, center: [0.5, 0.5, 0.55], size: [0, 2, 1]},\n"
        "            {shape: box, center: [0.5, 0.55, 0.5], size: [0, 1, 2]}]");
    const lab_field u = lab_read(sim, BILLOW_U);
    double through = 0.0;
    for (int n = 0; n < 4; n++)
        through += *lab_at(u, 20, n % 2, n / 2);
    assert_close(through, 0.01 * 40 * 40, 0.01 * through);
}

/* Periodic along one axis, and wide enough for several tiles along x and y. */
static const char *random_tunnel(test_random *random, int periodic)
{
    const int cells[3] = {test_integer(random, 33, 42), test_integer(random, 25, 30),
                          test_integer(random, 7, 10)};
    const char *sides = "";
    for (int side = 0; side < 6; side++) {
        const char *type = test_integer(random, 0, 2) ? "slip" : "open";
        sides = test_format("%s%c_%s: %s, ", sides, "xyz"[side / 2], side % 2 ? "max" : "min",
                            side / 2 == periodic ? "periodic" : type);
    }
    return test_format(ONLY_PROJECT
                       "domain: {size: [%d, %d, %d], resolution: %d, boundaries: {%s}}\n"
                       "obstacles: [{shape: sphere, center: [%g, %g, 3], radius: 4}]",
                       cells[0], cells[1], cells[2], cells[0], sides, test_uniform(random, 0, 33),
                       test_uniform(random, 0, 25));
}

/* The sweeps are the same, so the two agree far more closely than the tolerance would make them. */
Test(projection, in_tiles_is_that_of_single_passes)
{
    test_random random = {11};
    for (int round = 0; round < 9; round++) {
        const char *yaml = random_tunnel(&random, round % 3);
        lab_field pressure[2];
        int iterations[2];
        for (int solver = BILLOW_PARALLEL; solver <= BILLOW_SEQUENTIAL; solver++) {
            if (solver == BILLOW_PARALLEL)
                setenv("BILLOW_GPU_STYLE", "1", 1);
            billow_sim *sim = lab_start_on((billow_solver)solver, yaml);
            unsetenv("BILLOW_GPU_STYLE");
            cr_assert(share_left(sim, (uint64_t)round) <= 1e-3, "%s", yaml);
            pressure[solver] = lab_read(sim, BILLOW_PRESSURE);
            iterations[solver] = billow_sim_stats(sim).pressure_iterations;
        }
        cr_assert_eq(iterations[0], iterations[1], "%s", yaml);
        const double apart = lab_difference(pressure[0], pressure[1]);
        cr_assert(apart < 2e-5, "%g apart in %s", apart, yaml);
    }
}
