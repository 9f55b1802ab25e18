#include "range.h"

#include <math.h>

/* Sets what is not finite to zero, and finds the least and the greatest sample. */
static void find_ends(float *samples, size_t count, float *least, float *most)
{
    *least = INFINITY;
    *most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        samples[i] = isfinite(samples[i]) ? samples[i] : 0;
        *least = samples[i] < *least ? samples[i] : *least;
        *most = samples[i] > *most ? samples[i] : *most;
    }
}

/* The number of samples above `level`, or their sum. */
static double tally_above(const float *samples, size_t count, float level, bool summed)
{
    float tally = 0;
    for (size_t i = 0; i < count; i++)
        tally += (float)(samples[i] > level) * (summed ? samples[i] : 1);
    return tally;
}

/* The level with that tally above it, by bisection, which is far faster than sorting. */
static float level_under(double tally, const float *samples, size_t count, float low, float high,
                         bool summed)
{
    for (int halving = 0; halving < 14; halving++) {
        float middle = (low + high) / 2;
        if (tally_above(samples, count, middle, summed) > tally)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* The least of 1, 2 and 5 times a power of ten that is no smaller than `value`. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value))), leading = value / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

render_legend range_legend(const billow_look *look, billow_quantity quantity, float *samples,
                           size_t count)
{
    static const render_legend legends[] = {
        [BILLOW_SHOW_SPEED] = {.name = "speed", .unit = "m/s"},
        [BILLOW_SHOW_U] = {.name = "u", .unit = "m/s", .diverging = true},
        [BILLOW_SHOW_V] = {.name = "v", .unit = "m/s", .diverging = true},
        [BILLOW_SHOW_W] = {.name = "w", .unit = "m/s", .diverging = true},
        [BILLOW_SHOW_VORTICITY] = {.name = "vorticity", .unit = "1/s", .diverging = true},
        [BILLOW_SHOW_PRESSURE] = {.name = "pressure", .unit = "Pa", .diverging = true},
        [BILLOW_SHOW_DENSITY] = {.name = "density", .unit = ""},
        [BILLOW_SHOW_TEMPERATURE] = {.name = "temperature", .unit = "K"},
        [BILLOW_SHOW_FUEL] = {.name = "fuel", .unit = ""},
        [BILLOW_SHOW_FLAME] = {.name = "flame", .unit = ""},
    };
    render_legend legend = legends[quantity];
    legend.low = look->low;
    legend.high = look->high;
    if ((float)legend.low != (float)legend.high)
        return legend;

    float least = 0, most = 0;
    find_ends(samples, count, &least, &most);
    double low = least, high = most;

    /* These peak in a few cells, at walls or deep in a vortex, which would wash out the rest. */
    if (look->mode == BILLOW_MODE_VORTICES || quantity == BILLOW_SHOW_VORTICITY ||
        quantity == BILLOW_SHOW_PRESSURE) {
        high = level_under(0.003 * (double)count, samples, count, least, most, false);
        if (legend.diverging)
            low = level_under(0.997 * (double)count, samples, count, least, most, false);
    }
    if (legend.diverging) {
        high = fmax(high, -low);
        low = -high;
    } else if (quantity != BILLOW_SHOW_TEMPERATURE) {
        low = 0;
    }
    if (high - low < 1e-20)
        high = low + 1;
    double notch = round_up((high - low) / 12), slack = 1e-3;
    legend.high = notch * ceil(high / notch - slack);
    legend.low = legend.diverging ? -legend.high : notch * floor(low / notch + slack);
    return legend;
}

/* The surfaces hold the stronger half of all the swirl, sqrt(Q), however much still air
 * surrounds it. */
double range_vortex_level(float *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = samples[i] > 0 ? sqrtf(samples[i]) : 0;
    float least = 0, most = 0;
    find_ends(samples, count, &least, &most);
    double level =
        level_under(tally_above(samples, count, 0, true) / 2, samples, count, least, most, true);
    return fmax(level * level, 1e-12);
}
