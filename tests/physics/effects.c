/* Emitters, buoyancy, fire, wind and the sides of the domain. */
#include "lab.h"

#define BOX_OF_GAS "emitters: [{shape: box, center: [0.5, 0.5, 0.5], size: [2, 2, 2], %s}]\n"
#define WEIGHTLESS "gravity: [0, 0, 0]"

Test(emitters, add_at_their_rate_while_they_are_on)
{
    const double rates[] = {24, 60};
    for (int n = 0; n < 2; n++) {
        billow_sim *sim = lab_start("domain: {resolution: 32}\ntime: {fps: %g}\nemitters:\n"
                                    "- {shape: sphere, center: [0.5, 0.4, 0.5], radius: 0.25,\n"
                                    "   density_rate: 2, from: 0.11, until: 0.41}",
                                    rates[n]);
        lab_until(sim, 0.5);
        const double mass = 2.0 * 0.3 * 4.0 / 3.0 * M_PI * pow(0.25, 3);
        assert_close(billow_sim_stats(sim).mass, mass, 0.01 * mass);
    }
}

Test(emitters, thinner_than_a_cell_add_by_their_true_volume)
{
    const struct {
        const char *size, *keys;
        double volume;
    } cases[] = {
        {"1", "shape: sphere, radius: 0.004", 4.0 / 3.0 * M_PI * pow(0.004, 3)},
        {"1", "shape: sphere, radius: 0.04", 4.0 / 3.0 * M_PI * pow(0.04, 3)},
        {"1", "shape: box, size: [0.01, 0.02, 0.03]", 6e-6},
        {"1", "shape: box, size: [0.3, 0.002, 0.4], rotation: [20, 30, 40]", 2.4e-4},
        {"1", "shape: cylinder, radius: 0.003, height: 0.4, rotation: [50, 20, 0]",
         M_PI * 9e-6 * 0.4},
        {"1", "shape: torus, radius: 0.2, tube_radius: 0.005", 2 * M_PI * M_PI * 0.2 * 25e-6},
        {"[1, 0, 1]", "shape: sphere, radius: 0.004", M_PI * 16e-6},
        {"[1, 0, 1]", "shape: box, size: [0.01, 0.001, 0.2]", 2e-3},
        {"[1, 0, 1]", "shape: torus, radius: 0.2, tube_radius: 0.005", 2 * M_PI * 25e-6},
    };
    test_random random = {1};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        billow_sim *sim = lab_start("domain: {size: %s, resolution: 16}\n"
                                    "emitters: [{%s, center: [%g, 0.47, %g], density_rate: 3}]",
                                    cases[n].size, cases[n].keys, test_uniform(&random, 0.4, 0.6),
                                    test_uniform(&random, 0.4, 0.6));
        lab_until(sim, 0.1);
        const double ratio = billow_sim_stats(sim).mass / (0.3 * cases[n].volume);
        cr_assert(fabs(ratio - 1.0) < 0.15, "%s gives %g of its due", cases[n].keys, ratio);
    }
}

Test(emitters, narrower_than_a_cell_fill_a_stream_by_their_true_cross_section)
{
    for (int resolution = 8; resolution <= 32; resolution *= 2) {
        billow_sim *sim = lab_start(
            "domain: {resolution: %d, boundaries: {all: open}}\ntime: {dt: %g}\n"
            "fluid: {wind: [0, 0, 1]}\n"
            "emitters: [{shape: box, center: [0.47, 0.52, %g], size: [0.01, 0.02, 0.001],\n"
            "            density: 1}]",
            resolution, 1.0 / resolution, 0.5 / resolution);
        lab_until(sim, 0.5);
        assert_close(billow_sim_stats(sim).mass / (0.01 * 0.02 * 0.5), 1.0, 0.01);
        assert_close(billow_sim_emitter_share(sim, 0), 2e-4 * resolution * resolution, 1e-9);
    }
}

Test(emitters, hold_their_values_and_a_puff_adds_a_field)
{
    billow_sim *sim = lab_start("domain: {resolution: 16}\nfluid: {" WEIGHTLESS "}\n"
                                "emitters: [{shape: box, center: [0.25, 0.5, 0.5],\n"
                                "            size: [0.25, 0.5, 0.5], density: 0.7}]");
    lab_steps(sim, 3);
    assert_close(billow_sim_stats(sim).mass, 0.7 * 0.0625, 1e-6);
    cr_assert_null(billow_sim_view(sim, BILLOW_HEAT).buffer);

    billow_error error;
    const billow_puff puff = {{0.7, 0.5, 0.5}, 0.2, .temperature = 350, .velocity = {0, 1, 0}};
    assert_ok(billow_sim_add_puff(sim, &puff, &error), error);
    lab_steps(sim, 1);
    assert_close(lab_most(lab_read(sim, BILLOW_TEMPERATURE)), 350.0, 1e-3);
    cr_assert(lab_most(lab_read(sim, BILLOW_V)) > 0.4);
}

Test(buoyancy, accelerates_a_periodic_column_by_g_beta_delta_t)
{
    billow_sim *sim =
        lab_start("domain: {size: [1, 0, 1], resolution: 8, boundaries: {all: periodic}}\n"
                  "fluid: {smoke_weight: 0.04, thermal_expansion: 0.002}\n" BOX_OF_GAS,
                  "density: 0.5, temperature: 393");
    lab_until(sim, 0.5);
    assert_close(lab_least(lab_read(sim, BILLOW_W)), 9.81 * (0.2 - 0.02) * 0.5, 1e-5);
}

Test(fire, turns_fuel_into_heat_and_soot_in_a_sealed_box)
{
    billow_sim *sim =
        lab_start("domain: {resolution: 12}\nfluid: {" WEIGHTLESS "}\n"
                  "fire: {burn_rate: 3, heat: 1000, soot: 0.25, expansion: 2}\n" BOX_OF_GAS,
                  "fuel: 0.8, temperature: 600, until: 0.01");
    lab_steps(sim, 1);
    lab_until(sim, billow_sim_clock(sim).time + 0.5);
    const double burnt = 0.8 * (1.0 - exp(-1.5));
    assert_close(lab_integral(lab_read(sim, BILLOW_FUEL), NULL), 0.8 - burnt, 1e-5);
    assert_close(billow_sim_stats(sim).mass, 0.25 * burnt, 1e-5);
    assert_close(lab_most(lab_read(sim, BILLOW_TEMPERATURE)), 600.0 + 1000.0 * burnt, 0.01);
    cr_assert(billow_sim_stats(sim).max_speed < 1e-5);
}

Test(fire, does_not_burn_below_ignition)
{
    billow_sim *sim = lab_start("domain: {resolution: 8}\nfluid: {" WEIGHTLESS "}\n" BOX_OF_GAS,
                                "fuel: 1, temperature: 480");
    lab_steps(sim, 5);
    cr_assert_eq(lab_most(lab_read(sim, BILLOW_FLAME)), 0.0);
}

Test(fire, drives_its_gas_out_of_an_open_side_but_not_out_of_a_pocket)
{
    billow_sim *sim = lab_start(
        "domain: {resolution: 24, boundaries: {z_max: open}}\nfluid: {" WEIGHTLESS "}\n"
        "fire: {burn_rate: 2, expansion: 1.5}\nsolver: {tolerance: 1e-4}\n"
        "obstacles: [{shape: box, center: [0.5, 0.5, 0.26], size: [3, 3, 0]}]\nemitters:\n"
        "- {shape: sphere, center: [0.5, 0.5, 0.6], radius: 0.2, fuel: 1, temperature: 900}\n"
        "- {shape: sphere, center: [0.3, 0.3, 0.1], radius: 0.1, fuel: 1, temperature: 900}");
    lab_steps(sim, 6);
    const lab_field w = lab_read(sim, BILLOW_W), flame = lab_read(sim, BILLOW_FLAME);
    const size_t layer = (size_t)24 * 24;
    double leaving = 0.0, made = 0.0;
    for (size_t n = 0; n < layer; n++)
        leaving += w.values[24 * layer + n];
    for (size_t n = 6 * layer; n < flame.count; n++)
        made += 1.5 * 2.0 * flame.values[n] / 24.0;
    cr_assert(made > 0.0);
    assert_close(leaving, made, 1e-3 * made);
}

/* The jar is far from the sides, and only the fire in it burns. */
Test(fire, in_a_sealed_jar_leaves_the_air_about_it_still)
{
    const char *tops[] = {"open", "wall"};
    for (int n = 0; n < 2; n++) {
        billow_sim *sim = lab_start(
            "domain: {resolution: 40, boundaries: {z_max: %s}}\nfluid: {" WEIGHTLESS "}\n"
            "fire: {burn_rate: 2, expansion: 1.5}\nsolver: {tolerance: 1e-4}\n"
            "obstacles: [{shape: sphere, center: [0.5, 0.5, 0.4], radius: 0.15, hollow: true}]\n"
            "emitters: [{center: [0.5, 0.5, 0.35], radius: 0.05, fuel: 1, temperature: 900}]",
            tops[n]);
        lab_steps(sim, 4);
        const lab_field w = lab_read(sim, BILLOW_W);
        const double inside = *lab_at(w, 20, 20, 16);
        cr_assert(inside > 0.01, "%g m/s", inside);
        for (int z = 24; z <= 40; z++)
            assert_close(*lab_at(w, 20, 20, z), 0.0, 1e-3 * inside);
    }
}

Test(decay, fades_smoke_and_cools_gas)
{
    billow_sim *sim = lab_start("domain: {resolution: 8}\n"
                                "fluid: {" WEIGHTLESS ", fading: 0.5, cooling: 2}\n" BOX_OF_GAS,
                                "density: 1, temperature: 393, until: 0.01");
    lab_steps(sim, 31);
    assert_close(billow_sim_stats(sim).mass, exp(-0.5), 1e-5);
    assert_close(lab_most(lab_read(sim, BILLOW_HEAT)), 100.0 * exp(-2.0), 1e-3);
}

static double energy_of_plume(const char *fluid)
{
    billow_sim *sim = lab_start("domain: {resolution: 24}\nfluid: {%s}\nemitters:\n"
                                "- {center: [0.5, 0.5, 0.2], radius: 0.12, temperature: 400}",
                                fluid);
    lab_until(sim, 0.7);
    return billow_sim_stats(sim).kinetic_energy;
}

/* Here |omega| falls off along the streamlines' normals, so the force runs with the flow. */
Test(stirring, confinement_spins_vortices_up_in_proportion_to_the_cell_size)
{
    double gains[2];
    for (int n = 0; n < 2; n++) {
        billow_sim *sim = lab_start("domain: {size: [1, 0, 1], resolution: %d}\n"
                                    "initial: {pattern: taylor-green, amplitude: 0.1}\n"
                                    "fluid: {vorticity: 1}\nsolver: {advection: flux}",
                                    32 << n);
        const double energy = billow_sim_stats(sim).kinetic_energy;
        lab_until(sim, 0.1);
        gains[n] = billow_sim_stats(sim).kinetic_energy / energy - 1.0;
    }
    cr_assert(gains[0] > 0.02);
    assert_close(gains[0] / gains[1], 2.0, 0.1);
}

Test(stirring, turbulence_adds_energy_and_follows_its_seed)
{
    const double plain = energy_of_plume("");
    const double stirred = energy_of_plume("turbulence: 8, turbulence_seed: 1");
    cr_assert(stirred > 1.05 * plain);
    cr_assert_eq(energy_of_plume("turbulence: 8, turbulence_seed: 1"), stirred);
    cr_assert_neq(energy_of_plume("turbulence: 8, turbulence_seed: 2"), stirred);
}

Test(sides, wind_carries_smoke_and_vortices_out_of_open_ones)
{
    const char *schemes[] = {"maccormack", "flux"};
    for (int n = 0; n < 2; n++) {
        billow_sim *sim =
            lab_start("domain: {size: [1, 0, 0.5], resolution: 64, boundaries: {all: open}}\n"
                      "fluid: {wind: [1, 0, 0]}\nsolver: {advection: %s}\nemitters:\n"
                      "- {center: [0.3, 0, 0.25], radius: 0.06, density: 1, velocity: [1.5, 0, "
                      "0.3], until: 0.1}",
                      schemes[n]);
        lab_until(sim, 0.15);
        const double mass = billow_sim_stats(sim).mass;
        lab_until(sim, 3.0);
        cr_assert(billow_sim_stats(sim).mass < 1e-4 * mass);
        assert_close(billow_sim_stats(sim).max_speed, 1.0, 0.02);
        assert_close(billow_sim_stats(sim).kinetic_energy, 0.5, 0.01);
    }
}

static double poiseuille(const double p[3], billow_field which)
{
    (void)which;
    return 0.2 * 6.0 * (p[2] / 0.4) * (1.0 - p[2] / 0.4);
}

Test(sides, a_parabolic_inflow_runs_unchanged_down_a_channel)
{
    billow_sim *sim = lab_start(
        "domain: {size: [1, 0, 0.4], resolution: 50, boundaries: {all: wall, x_max: open,\n"
        "  x_min: {type: inflow, velocity: [0.2, 0, 0], profile: parabolic}}}\n"
        "fluid: {viscosity: 0.05, mass_density: 1}\n"
        "probes: [{name: a, position: [0.25, 0, 0.2]}, {name: b, position: [0.75, 0, 0.2]}]");
    lab_until(sim, 2.0);
    cr_assert(lab_mean_error(lab_read(sim, BILLOW_U), poiseuille) < 5e-4);
    const billow_sample *probes = billow_sim_stats(sim).probes;
    const double gradient = 12.0 * 0.05 * 0.2 / 0.16;
    assert_close(probes[0].pressure, 0.75 * gradient, 0.01 * gradient);
    assert_close(probes[1].pressure, 0.25 * gradient, 0.01 * gradient);
}
