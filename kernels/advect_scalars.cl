/* Carries smoke, fuel and heat along one axis at a time, in flux form, at any CFL number.
 *
 * The volume u dt h^2 crosses each face, and brings what lay in the cells upstream. What one cell
 * loses its neighbour gains, and nothing crosses a closed face. One axis alone compresses the
 * fluid, so each cell's volume is carried too (`input` to `output`), and is 1 again after the last
 * axis. With level cells this is the semi-Lagrangian scheme. With limited slopes it is MacCormack's
 * in its flux-limited form. */
#ifndef ADVECT_SCALARS_CL
#define ADVECT_SCALARS_CL

#include "grid.cl"

typedef struct parcel {
    float volume, content[SCALAR_COUNT];
    bool lacking; /* It holds less than the face's velocity asks for. */
} parcel;

/* The rise over half a cell, by the monotonised central limiter: it makes no new extremes. */
INLINE float limited_slope(float below, float here, float above)
{
    const float low = here - below, high = above - here;
    const float most = at_least(at_most(low, high), 0.0f);
    const float least = at_most(at_least(low, high), 0.0f);
    return between(0.25f * (low + high), least, most);
}

/* A stored volume is negative if the cell has been short-changed: see `crossing`. */
INLINE float volume_of(const task *t, cell c)
{
    return HAS(t, input, 0) ? t->f.input[c.index] : 1.0f;
}

/* What a cell can give through one face while `entering` comes in through the other. If it drains
 * both ways, the faces share what it holds. */
INLINE float spare_volume(float whole, float leaving, float entering)
{
    const float drained = leaving - at_most(entering, 0.0f);
    return drained > whole ? whole * leaving * reciprocal(drained) : whole;
}

/* How far the middle of a slice at one end of a cell lies from the cell's middle, in half cells. */
INLINE float lever_of(const task *t, float slice, float whole)
{
    return t->pass.with.sweep.steepness * (1.0f - slice * reciprocal(at_least(whole, 1e-20f)));
}

/* The mean of a slice at the end of the cell that the lever points to. Beside a barrier, the cell
 * is level. */
INLINE float slice_mean(const task *t, global const float *field, cell c, int axis, float lever)
{
    const bool level = barriers_of(t, c) & (face_bit(axis, 0) | face_bit(axis, 1));
    const float slope = limited_slope(field[neighbor(t, c, axis, 0).index], field[c.index],
                                      field[neighbor(t, c, axis, 1).index]);
    return field[c.index] + (level ? 0.0f : lever) * slope;
}

/* Adds what comes from behind a barrier: clear air from outside the domain, or more of the same
 * from an obstacle that is moving into the cell. */
INLINE void add_intake(const task *t, parcel *p, cell c, int axis, int high, float volume)
{
    const bool from_obstacle = solids_of(t, c) & face_bit(axis, high);
    const float heat =
        (1 - high) * t->world.sides[2 * axis].heat + high * t->world.sides[2 * axis + 1].heat;
    p->volume += volume;
    each_scalar (t, s)
        p->content[s] += volume * (from_obstacle ? t->f.scalar[s][c.index] : s == HEAT ? heat : 0);
}

/* What crosses a face of the cell, counted along the axis. No cell gives more than it has and
 * gets, so amounts stay positive even where the step is too long for the flow's strain. */
INLINE parcel crossing(const task *t, cell c, int axis, int high)
{
    global const float *velocity = t->f.velocity[axis];
    const float speed = velocity[c.index + high * stride(t, axis)];
    const int upstream = speed < 0.0f;
    const float direction = upstream ? -1.0f : 1.0f;
    const float to_volume = direction * t->pass.with.sweep.courant;

    parcel p = {0.0f, {0.0f, 0.0f, 0.0f}, false};
    float leaving = to_volume * speed, wanted = leaving;
    int barriers = barriers_of(t, c);
    for (int walked = 0; wanted > 0.0f; walked++) {
        if (walked == t->pass.with.sweep.farthest) {
            p.lacking = true;
            break;
        }
        if (walked > 0 || high == upstream) {
            if (barriers & face_bit(axis, upstream)) {
                add_intake(t, &p, c, axis, upstream, wanted);
                break;
            }
            c = neighbor(t, c, axis, upstream);
            barriers = barriers_of(t, c);
        }
        const float whole = magnitude(volume_of(t, c));
        const float entering = to_volume * velocity[c.index + upstream * stride(t, axis)];
        const float taken = at_most(wanted, spare_volume(whole, leaving, entering));
        const float lever = direction * lever_of(t, taken, whole);
        p.volume += taken;
        each_scalar (t, s)
            p.content[s] += taken * slice_mean(t, t->f.scalar[s], c, axis, lever);
        p.lacking |= wanted - taken > at_least(entering, 0.0f);
        wanted = at_most(wanted - taken, entering);
        leaving = entering;
    }
    p.volume *= direction;
    each_scalar (t, s)
        p.content[s] *= direction;
    return p;
}

/* Adds a slice of a cell to what crosses its high or its low face. `volume` is not negative. */
INLINE void add_gift(const task *t, parcel *p, cell giver, int axis, bool upward, float volume)
{
    const float direction = upward ? 1.0f : -1.0f, whole = magnitude(volume_of(t, giver));
    const float behind = t->f.velocity[axis][giver.index + (upward ? 0 : stride(t, axis))];
    const float spare = whole + at_most(direction * t->pass.with.sweep.courant * behind, 0.0f);
    const float lever = direction * lever_of(t, volume, whole);
    p->lacking |= volume > at_least(spare, 0.0f);
    each_scalar (t, s)
        p->content[s] += direction * volume * slice_mean(t, t->f.scalar[s], giver, axis, lever);
}

/* `crossing` without a branch, for the usual case that the cell next to the face can give it all.
 * If not, the parcel is lacking. */
INLINE parcel short_crossing(const task *t, cell c, int axis, int high)
{
    const cell below = high ? c : neighbor(t, c, axis, 0),
               above = high ? neighbor(t, c, axis, 1) : c;
    const float volume =
        t->pass.with.sweep.courant * t->f.velocity[axis][c.index + high * stride(t, axis)];
    const bool barred = barriers_of(t, c) & face_bit(axis, high);
    parcel p = {volume, {0.0f, 0.0f, 0.0f}, barred & (volume != 0.0f)};
    /* One of the two gives nothing. Asking both is faster than choosing which to load. */
    add_gift(t, &p, below, axis, true, at_least(volume, 0.0f));
    add_gift(t, &p, above, axis, false, at_least(-volume, 0.0f));
    return p;
}

/* Burning, fading and cooling. Radiation follows dT/dt = -k T^4 in the heat above ambient. */
INLINE void react(const task *t, cell c, float value[SCALAR_COUNT])
{
    const reaction *r = &t->pass.with.sweep.reaction;
    if (HAS(t, flame, 0)) {
        const float alight = value[HEAT] >= r->ignition ? value[FUEL] : 0.0f;
        const float burnt = r->burnt * alight;
        value[FUEL] -= burnt;
        value[HEAT] += r->heat * burnt;
        value[SMOKE] += r->soot * burnt;
        t->f.flame[c.index] = r->alight * alight;
        const float hot = at_least(value[HEAT], 0.0f);
        value[HEAT] *= reciprocal(1.0f + r->radiated * hot * hot * hot);
    }
    value[SMOKE] *= r->smoke_kept;
    value[HEAT] *= r->heat_kept;
}

/* Stores the cell's new values: per volume, but as amounts after the last axis. A cell that was
 * short-changed has the wrong volume even then. It keeps its values per volume, which makes no new
 * extreme, and the amounts that this adds are summed, to be taken back. */
INLINE void exchange(const task *t, cell c, const parcel *low, const parcel *high, bool counts,
                     tally *total)
{
    const float stored = volume_of(t, c), before = magnitude(stored);
    const bool is_last = !HAS(t, output, 0);
    const bool short_changed = (stored < 0.0f) | low->lacking | high->lacking;
    const float swelling = low->volume - high->volume, volume = at_least(before + swelling, 1e-20f);
    const float per_volume = volume > 1e-5f ? reciprocal(volume) : 0.0f;

    float value[SCALAR_COUNT] = {0.0f, 0.0f, 0.0f};
    each_scalar (t, s) {
        const float old = t->f.scalar[s][c.index], gain = low->content[s] - high->content[s];
        value[s] = old + (gain - swelling * old) * per_volume;
        if (s < AMOUNT_COUNT) {
            const float amount = before * old + gain;
            value[s] = (is_last & !short_changed) ? amount : value[s];
            value[s] = value[s] < 0.0f ? 0.0f : value[s];
            total->sum[s] += (counts & is_last & short_changed) ? value[s] - amount : 0.0f;
            total->sum[AMOUNT_COUNT + s] += counts ? value[s] : 0.0f;
        }
    }
    if (!is_last)
        t->f.output[c.index] = short_changed ? -volume : volume;
    react(t, c, value);
    /* Tails are cut long before they reach the denormal numbers, which can stall a CPU. */
    each_scalar (t, s)
        t->f.next_scalar[s][c.index] = magnitude(value[s]) < 1e-20f ? 0.0f : value[s];
}

INLINE void sweep(const task *t, cell c, int axis, tally *total)
{
    const parcel low = short_crossing(t, c, axis, 0), high = short_crossing(t, c, axis, 1);
    const bool lacking = low.lacking | high.lacking;
    total->unfinished |= lacking;
    exchange(t, c, &low, &high, !lacking, total);
}

INLINE void finish_sweep(const task *t, cell c, int axis, tally *total)
{
    if (!short_crossing(t, c, axis, 0).lacking && !short_crossing(t, c, axis, 1).lacking)
        return;
    const parcel low = crossing(t, c, axis, 0), high = crossing(t, c, axis, 1);
    exchange(t, c, &low, &high, true, total);
    each_scalar (t, s) {
        if (s < AMOUNT_COUNT) {
            total->sum[s] += (solids_of(t, c) & face_bit(axis, 0) ? low.content[s] : 0.0f) -
                             (solids_of(t, c) & face_bit(axis, 1) ? high.content[s] : 0.0f);
        }
    }
}

#define SWEEP_OPERATOR(name, axis)                                 \
    INLINE void name(const task *t, cell c, tally *total)          \
    {                                                              \
        if (axis != FLAT_AXIS)                                     \
            sweep(t, c, axis, total);                              \
    }                                                              \
    INLINE void name##_finish(const task *t, cell c, tally *total) \
    {                                                              \
        if (axis != FLAT_AXIS)                                     \
            finish_sweep(t, c, axis, total);                       \
    }

SWEEP_OPERATOR(advect_x, 0)
SWEEP_OPERATOR(advect_y, 1)
SWEEP_OPERATOR(advect_z, 2)

/* The totals are what each amount gained by mistake, and then the amounts themselves. */
INLINE void conclude_gain(const task *t, const tally *total)
{
    global control *state = t->f.control;
    for (int s = 0; s < AMOUNT_COUNT; s++) {
        const float amount = total->sum[AMOUNT_COUNT + s];
        state->gained[s] = total->sum[s] + (t->pass.opens_account ? 0.0f : state->gained[s]);
        state->restoring[s] =
            amount > 0.0f ? between(1.0f - state->gained[s] / amount, 0.5f, 2.0f) : 1.0f;
    }
}

INLINE void restore_mass(const task *t, cell c, tally *total)
{
    const float factor = t->f.control->restoring[t->pass.with.restore.amount];
    const float amount = factor != 1.0f ? t->f.output[c.index] : 0.0f;
    if (amount != 0.0f)
        t->f.output[c.index] = factor * amount;
}

#endif
