/* Time steps, failures, and seeded scenes that nobody chose. */
#include "core/sim.h"
#include "lab.h"

#define HOT_SPOT "emitters: [{center: [0.5, 0.5, 0.2], radius: 0.12, density: 1, temperature: 900}]"

Test(steps, divide_each_frame_evenly_within_the_cfl_number)
{
    billow_sim *sim = lab_start("domain: {resolution: 24}\ntime: {fps: 7, cfl: 2}\n" HOT_SPOT);
    double last_dt = 0.0;
    while (billow_sim_clock(sim).frame < 5) {
        const int frame = billow_sim_clock(sim).frame;
        lab_steps(sim, 1);
        const billow_stats stats = billow_sim_stats(sim);
        cr_assert(stats.cfl <= 2.0 && stats.dt > 0.45 * last_dt);
        if (billow_sim_clock(sim).frame > frame)
            cr_assert_eq(billow_sim_clock(sim).time, (frame + 1) / 7.0);
        last_dt = stats.dt;
    }
    cr_assert(billow_sim_clock(sim).step > 12);
}

Test(steps, of_fixed_length_are_split_only_for_stability)
{
    billow_sim *sim = lab_start("domain: {resolution: 12}\ntime: {dt: 0.013}\n" HOT_SPOT);
    lab_steps(sim, 10);
    assert_close(billow_sim_clock(sim).time, 0.13, 1e-12);
    cr_assert_eq(billow_sim_clock(sim).frame, 3);

    sim =
        lab_start("domain: {resolution: 12}\ntime: {dt: 1}\nsolver: {advection: flux}\n" HOT_SPOT);
    while (billow_sim_clock(sim).time < 1.0) {
        lab_steps(sim, 1);
        cr_assert(billow_sim_stats(sim).cfl <= 1.6);
    }
    cr_assert_eq(billow_sim_clock(sim).time, 1.0);
}

static double enormous(const double p[3], billow_field which)
{
    (void)which;
    return p[0] < 0.5 ? 3e38 : 0.0;
}

Test(failures, a_flow_that_blows_up_names_the_step_and_can_be_reset)
{
    billow_sim *sim = lab_start("domain: {resolution: 12}\n" HOT_SPOT);
    lab_steps(sim, 2);
    const double mass = billow_sim_stats(sim).mass;
    lab_fill(sim, BILLOW_HEAT, enormous);
    billow_error error;
    cr_assert_not(billow_sim_step(sim, &error));
    cr_assert_eq(error.status, BILLOW_DIVERGED);
    assert_contains(error.message, "step 3");
    cr_assert_not(billow_sim_step(sim, &error));
    assert_ok(billow_sim_reset(sim, &error), error);
    lab_steps(sim, 2);
    cr_assert_eq(billow_sim_stats(sim).mass, mass);
}

Test(failures, a_field_with_nan_is_refused)
{
    billow_sim *sim = lab_start("domain: {resolution: 8}\n" HOT_SPOT);
    const lab_field u = lab_read(sim, BILLOW_U);
    u.values[5] = NAN;
    billow_error error;
    cr_assert_not(billow_sim_write(sim, BILLOW_U, u.values, &error));
    cr_assert_eq(error.status, BILLOW_BAD_INPUT);
    lab_steps(sim, 1);
}

static const char *one_of(test_random *random, const char *a, const char *b, const char *c)
{
    return (const char *[]){a, b, c}[test_integer(random, 0, 2)];
}

static const char *random_scene(test_random *r)
{
    const char *domain = test_format(
        "domain: {size: [1, %g, %g], resolution: %d, boundaries: {all: %s, z_max: %s}}\n",
        test_integer(r, 0, 2) ? test_uniform(r, 0.4, 1.2) : 0.0, test_uniform(r, 0.4, 1.2),
        test_integer(r, 2, 27), one_of(r, "wall", "slip", "open"),
        one_of(r, "wall", "slip", "open"));
    const char *obstacle = test_format(
        "obstacles: [{%s, center: [%g, 0.2, %g], rotation: [%g, %g, 0], %s}]\n",
        one_of(r, "shape: sphere, radius: 0.2", "shape: box, size: [0.9, 0.5, 0.01]",
               "shape: torus, radius: 0.25, tube_radius: 0.08"),
        test_uniform(r, 0.0, 1.0), test_uniform(r, 0.0, 0.4), test_uniform(r, 0.0, 90.0),
        test_uniform(r, 0.0, 90.0), one_of(r, "", "spin: [0, 150, 0]", "move: [0.5, 0, 0.2]"));
    return test_format(
        "%s%ssolver: {advection: %s}\nfluid: {viscosity: %s, %s}\n"
        "emitters: [{center: [0.4, 0.2, 0.2], radius: 0.2, temperature: 700, %s}]",
        domain, test_integer(r, 0, 2) ? obstacle : "",
        one_of(r, "semi-lagrangian", "maccormack", "flux"), one_of(r, "0", "1e-4", "0.5"),
        one_of(r, "vorticity: 3", "turbulence: 2, diffusivity: 0.01", "wind: [0.5, 0, 0]"),
        one_of(r, "density: 1", "fuel: 0.5", "density: 1, velocity: [1, 0, 1]"));
}

Test(random_scenes, stay_finite_converged_and_within_their_memory)
{
    test_random random = {2027};
    for (int n = 0; n < 24; n++) {
        const char *yaml = random_scene(&random);
        billow_sim *sim = lab_start_on(BILLOW_PARALLEL, yaml);
        lab_steps(sim, 8);
        cr_assert(billow_sim_memory(sim) <= scene_memory(billow_sim_scene(sim), BILLOW_PARALLEL));
        lab_resize(sim, test_integer(&random, 2, 27));
        lab_steps(sim, 8);
        cr_assert(billow_sim_stats(sim).max_speed < 50.0, "%s", yaml);
        cr_assert(lab_least(lab_read(sim, BILLOW_DENSITY)) >= 0.0, "%s", yaml);
    }
}

static int count_hot_kernels(const billow_sim *sim)
{
    int count = 0;
    for (const hot_kernel *hot = sim->flow.solver->hot; hot; hot = hot->next)
        count++;
    return count;
}

Test(steps, that_need_several_parts_and_iterations_wait_for_no_compiler)
{
    billow_sim *sim =
        lab_start("domain: {resolution: 16}\ntime: {dt: 0.1}\nsolver: {advection: maccormack}\n"
                  "fluid: {viscosity: 0.01}\nemitters:\n"
                  "- {center: [0.5, 0.5, 0.3], radius: 0.2, fuel: 1, temperature: 900}");
    const int prepared = count_hot_kernels(sim);
    test_random random = {3};
    lab_shake(sim, &random, 3.0);
    cr_assert(sim->flow.solver->state.peak_stretch * 0.1 * 16 > 4.0, "one part would do");
    lab_steps(sim, 2);
    cr_assert_eq(count_hot_kernels(sim), prepared);
}
