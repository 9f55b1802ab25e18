/* Advection and diffusion against known answers. */
#include "lab.h"

static double gaussian(const double p[3], billow_field which)
{
    (void)which;
    return exp(-(pow(p[0] - 0.5, 2) + pow(p[1] - 0.5, 2) + pow(p[2] - 0.5, 2)) / (2 * 0.004));
}

static double radius_squared(const double p[3], billow_field which)
{
    (void)which;
    return pow(p[0] - 0.5, 2) + pow(p[1] - 0.5, 2) + pow(p[2] - 0.5, 2);
}

/* Short steps take Crank-Nicolson, and one long one leans on backward Euler. */
Test(diffusion, spreads_a_gaussian_by_two_kappa_t)
{
    const double steps[] = {0.05, 1.0}, kappa = 1e-3;
    for (int n = 0; n < 2; n++) {
        billow_sim *sim = lab_start("domain: {resolution: 40}\ntime: {dt: %g}\n"
                                    "fluid: {diffusivity: %g}",
                                    steps[n], kappa);
        lab_fill(sim, BILLOW_DENSITY, gaussian);
        const double mass = billow_sim_stats(sim).mass;
        lab_until(sim, 1.0);
        const lab_field smoke = lab_read(sim, BILLOW_DENSITY);
        const double variance = 0.004 + 2.0 * kappa;
        assert_close(lab_integral(smoke, NULL), mass, 1e-5 * mass);
        assert_close(lab_integral(smoke, radius_squared) / mass / 3.0, variance, 1e-3 * variance);
        const double peak = pow(0.004 / variance, 1.5) * exp(-3 * pow(0.0125, 2) / (2 * variance));
        if (n == 0) /* One long step has the right variance, but not yet a Gaussian's shape. */
            assert_close(lab_most(smoke), peak, 0.02 * peak);
        cr_assert(lab_least(smoke) >= 0.0);
    }
}

static double hot_to_cold(const double p[3], billow_field which)
{
    (void)which;
    return 320.0 - 40.0 * p[0];
}

Test(diffusion, conducts_a_straight_profile_between_heated_walls)
{
    billow_sim *sim = lab_start("domain: {size: [1, 0, 0.3], resolution: 20, boundaries:\n"
                                "  {x_min: {type: wall, temperature: 320},\n"
                                "   x_max: {type: wall, temperature: 280}}}\n"
                                "time: {dt: 0.5}\n"
                                "fluid: {thermal_diffusivity: 1, gravity: [0, 0, 0]}");
    lab_steps(sim, 12);
    cr_assert(lab_mean_error(lab_read(sim, BILLOW_TEMPERATURE), hot_to_cold) < 1e-3);
}

static double shear_wave(const double p[3], billow_field which)
{
    return which == BILLOW_W ? 0.01 * cos(M_PI * p[0]) : 0.0;
}

Test(diffusion, damps_a_shear_wave_at_the_viscous_rate)
{
    const char *schemes[] = {"maccormack", "flux"};
    for (int n = 0; n < 2; n++) {
        billow_sim *sim = lab_start("domain: {size: [1, 0, 0.2], resolution: 40,\n"
                                    "  boundaries: {z_min: periodic, z_max: periodic}}\n"
                                    "time: {dt: 0.01}\nfluid: {viscosity: 0.1}\n"
                                    "solver: {advection: %s}",
                                    schemes[n]);
        lab_fill_velocity(sim, shear_wave);
        const double energy = billow_sim_stats(sim).kinetic_energy;
        lab_until(sim, 0.5);
        const double rate = -log(billow_sim_stats(sim).kinetic_energy / energy);
        assert_close(rate, 0.1 * M_PI * M_PI, n == 0 ? 0.01 : 0.002);
    }
}

static double ripple(const double p[3], billow_field which)
{
    if (which >= BILLOW_DENSITY)
        return 2.0 + sin(2.0 * M_PI * p[0]) * sin(2.0 * M_PI * p[2]);
    return which == BILLOW_U ? 1.0 : 0.1 * sin(2.0 * M_PI * p[0]);
}

static double slant(const double p[3], billow_field which)
{
    (void)p;
    return which == BILLOW_U ? 1.0 : -2.0;
}

/* The error after one period, with a CFL number of 2.56 at every resolution for the traced schemes.
 */
static double error_after_a_lap(const char *scheme, billow_field which, int resolution)
{
    const double speed = which == BILLOW_DENSITY ? 2.0 : 1.0;
    billow_sim *sim = lab_start("domain: {size: [1, 0, 1], resolution: %d,\n"
                                "  boundaries: {all: periodic}}\n"
                                "time: {dt: %.17g}\nsolver: {advection: %s, tolerance: 1e-5}",
                                resolution, 2.56 / speed / resolution, scheme);
    lab_fill_velocity(sim, which == BILLOW_DENSITY ? slant : ripple);
    lab_fill(sim, BILLOW_DENSITY, ripple);
    lab_until(sim, 1.0);
    return lab_mean_error(lab_read(sim, which), ripple);
}

Test(advection, converges_at_the_order_of_its_scheme)
{
    const struct {
        const char *scheme;
        double least, most;
    } cases[] = {{"semi-lagrangian", 0.85, 1.15}, {"maccormack", 1.8, 3.1}, {"flux", 1.8, 3.1}};
    for (int n = 0; n < 3; n++) {
        for (billow_field which = BILLOW_W; which <= BILLOW_DENSITY; which++) {
            const double order = log2(error_after_a_lap(cases[n].scheme, which, 64) /
                                      error_after_a_lap(cases[n].scheme, which, 128));
            cr_expect(order > cases[n].least && order < cases[n].most, "%s, field %d: order %g",
                      cases[n].scheme, which, order);
        }
    }
}

static double lumps(const double p[3], billow_field which)
{
    const bool inside = sin(17.0 * p[0]) * sin(13.0 * p[1] + 1.0) * sin(11.0 * p[2]) > 0.1;
    return which == BILLOW_HEAT ? 25.0 : inside;
}

Test(advection, conserves_and_bounds_smoke_in_any_flow)
{
    test_random random = {11};
    const char *schemes[] = {"semi-lagrangian", "maccormack", "flux"};
    for (int n = 0; n < 6; n++) {
        billow_sim *sim = lab_start("domain: {size: [1, %g, %g], resolution: %d}\n"
                                    "time: {fps: 0.5}\nfluid: {gravity: [0, 0, 0]}\n"
                                    "solver: {advection: %s, tolerance: 1e-5}",
                                    n % 2 ? 0.0 : test_uniform(&random, 0.3, 1.0),
                                    test_uniform(&random, 0.3, 1.0), test_integer(&random, 11, 25),
                                    schemes[n % 3]);
        lab_shake(sim, &random, 1.0);
        lab_steps(sim, 1);
        lab_fill(sim, BILLOW_DENSITY, lumps);
        lab_fill(sim, BILLOW_HEAT, lumps);
        const double mass = billow_sim_stats(sim).mass;
        lab_steps(sim, 30);
        const lab_field smoke = lab_read(sim, BILLOW_DENSITY), heat = lab_read(sim, BILLOW_HEAT);
        assert_close(lab_integral(smoke, NULL), mass, 2e-6 * mass);
        assert_close(billow_sim_stats(sim).mass, mass, 2e-6 * mass);
        cr_assert(lab_least(smoke) >= 0.0 && lab_most(smoke) <= 1.001);
        assert_close(lab_least(heat), 25.0, 1e-3);
        assert_close(lab_most(heat), 25.0, 1e-3);
    }
}

static double everywhere(const double p[3], billow_field which)
{
    (void)p;
    (void)which;
    return 1.0;
}

/* A few specks of `watched` in a gusty wind. With `crowded`, the other scalar fills the domain. */
static lab_field blown_specks(uint64_t seed, billow_field watched, bool crowded)
{
    const char *sides[] = {
        "all: periodic", "all: slip", "all: open",
        "x_min: {type: inflow, velocity: [1, 0, 0], temperature: 350}, x_max: open"};
    test_random random = {seed};
    const bool flat = seed / 4 % 2, on_gpu = billow_device_describe(test_device())->is_gpu;
    const int scale =
        on_gpu ? (flat ? 35 : 3) : (flat ? 2 : 1); /* A GPU skips only in large grids. */
    const int resolution = scale * test_integer(&random, 65, 80) + flat, kind = (int)(seed % 4);
    billow_sim *sim = lab_start("domain: {size: [1, %g, 0.9], resolution: %d, boundaries: {%s}}\n"
                                "time: {fps: 0.1, cfl: %g}\nfluid: {gravity: [0, 0, 0]}\n"
                                "initial: {velocity: [1, %d, -1]}",
                                flat ? 0.0 : 0.7, resolution, sides[kind],
                                test_uniform(&random, 2.0, 7.0), !flat);
    if (kind == 1)
        lab_shake(sim, &random, 1.0);
    lab_steps(sim, 1);
    if (crowded)
        lab_fill(sim, watched == BILLOW_HEAT ? BILLOW_DENSITY : BILLOW_HEAT, everywhere);
    const lab_field specks = lab_read(sim, watched);
    specks.values[specks.count - 1] = 1.0f;
    *lab_at(specks, test_integer(&random, 0, 30), specks.size[1] / 3,
            test_integer(&random, 40, 55)) = 1.0f;
    lab_write(sim, specks);
    lab_steps(sim, 4);
    return lab_read(sim, watched);
}

Test(advection, gives_the_same_whether_or_not_it_passes_over_clear_air)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        const billow_field watched = seed % 4 == 1 ? BILLOW_DENSITY : BILLOW_HEAT;
        const lab_field alone = blown_specks(seed, watched, false);
        cr_assert(lab_most(alone) > 0.0);
        cr_expect(lab_difference(alone, blown_specks(seed, watched, true)) < 1e-6, "seed %d",
                  (int)seed);
    }
}

Test(advection, flux_loses_energy_slowly_and_never_gains_it)
{
    billow_sim *sim = lab_start("domain: {resolution: 20, boundaries: {all: periodic}}\n"
                                "initial: {pattern: taylor-green, amplitude: 1}\n"
                                "time: {fps: 1}\nsolver: {advection: flux}");
    double energy = billow_sim_stats(sim).kinetic_energy;
    assert_close(energy, 0.125, 1e-6);
    for (int step = 0; step < 150; step++) {
        lab_steps(sim, 1);
        const double now = billow_sim_stats(sim).kinetic_energy;
        cr_assert(now < energy * (1.0 + 1e-5));
        cr_assert(billow_sim_clock(sim).time > 0.3 || now > 0.99 * 0.125);
        energy = now;
    }
}
