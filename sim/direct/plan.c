/* Along an axis of n cells, mode k of the second difference is
 *
 *     periodic       cos(a j) + sin(a j)          a = 2 pi k / n         Hartley
 *     closed, closed cos(a (j + 1/2))             a = pi k / n           DCT-II
 *     closed, open   cos(a (j + 1/2))             a = pi (k + 1/2) / n   DCT-IV
 *
 * with eigenvalue 4 sin^2(a / 2). Changing the sign of every other cell swaps closed ends with open
 * ones, and the sine with a cosine. Each transform is a weighted shuffle of the cells, a DFT Z of
 * length n, and then  w Z[k] + conj(w) Z[partner of k]  (Makhoul's method). The modes are
 * orthonormal, so the way back is the transpose. Their order is free, and follows the FFT's. */
#include "direct/plan.h"

#include <math.h>
#include <stdlib.h>

static double complex phase(double half_turns)
{
    return cexp(-I * M_PI * half_turns);
}

/* --- The DFT --- */

/* Lists the radices of `size`, large ones first, and returns how many: 0 if the kernel lacks one.
 */
static int factor(int size, int radices[DIRECT_MOST_STAGES])
{
#define LISTED(radix) radix,
    static const int known[] = {DIRECT_RADICES(LISTED)};
    /* Radix 16 is used only as often as it saves a stage: 512 is 8 8 8, not 16 16 2. */
    int twos = ilogb(size & -size), sixteens = twos - 3 * ((twos + 3) / 4), count = 0;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        for (; size % known[i] == 0 && (known[i] != 16 || count < sixteens); size /= known[i])
            radices[count++] = known[i];
    return size == 1 ? count : 0;
}

/* A length with a large prime factor becomes a convolution (Bluestein's method), of the size with
 * the least work. The chirp is even, so its two ends may share a slot. */
static int size_for(int length)
{
    int radices[DIRECT_MOST_STAGES], best = length;
    if (length == 1 || factor(length, radices))
        return length;
    double least = INFINITY;
    for (int size = 2 * length - 2; size < 3 * length; size++) {
        double work = 0;
        for (int i = factor(size, radices) - 1; i >= 0; i--)
            work += size * (radices[i] > DIRECT_LIGHT_RADIX ? 1.5 : 1);
        if (work > 0 && work < least) {
            least = work;
            best = size;
        }
    }
    return best;
}

/* An FFT in place. Run from the widest stride down, it takes slots in order and leaves frequencies
 * with their digits reversed. Run from stride 1 up, it does the opposite. */
typedef struct fft {
    int length, size, count;
    int radices[DIRECT_MOST_STAGES], strides[DIRECT_MOST_STAGES];
    bool convolves;
} fft;

static fft fft_for(int length)
{
    fft f = {.length = length, .size = size_for(length)};
    f.count = factor(f.size, f.radices);
    f.convolves = f.size != length;
    for (int i = 0, stride = 1; i < f.count; stride *= f.radices[i++])
        f.strides[i] = stride;
    return f;
}

direct_tile direct_tile_for(int length)
{
    fft f = fft_for(length);
    /* Only a first radix that is a power of two gets gaps, and no tile reaches 2^30 slots. */
    int gap_bits = f.count && (f.radices[0] & (f.radices[0] - 1)) == 0 ? ilogb(f.radices[0]) : 30;
    return (direct_tile){f.size, gap_bits, DIRECT_SPACED(f.size, gap_bits), 0};
}

static int frequency_in(const fft *f, int slot)
{
    int frequency = 0;
    for (int i = 0; i < f->count; i++)
        frequency = frequency * f->radices[i] + slot / f->strides[i] % f->radices[i];
    return frequency;
}

static int slot_of(const fft *f, int frequency)
{
    int slot = 0;
    for (int i = f->count - 1; i >= 0; frequency /= f->radices[i--])
        slot += frequency % f->radices[i] * f->strides[i];
    return slot;
}

static double complex chirp(const fft *f, int index)
{
    return f->convolves ? phase((double)index * index / f->length) : 1;
}

/* The DFT of the conjugate chirp, over the size, in the FFT's order. NULL if memory runs out. */
static double complex *make_filter(const fft *f)
{
    int size = f->size;
    double complex *filter = calloc(size, sizeof *filter), *roots = calloc(size, sizeof *roots);
    for (int i = 0; filter && roots && i < size; i++) {
        int distance = i < size - i ? i : size - i;
        filter[i] = distance < f->length ? conj(chirp(f, distance)) / size : 0;
        roots[i] = phase(2.0 * i / size);
    }
    for (int i = f->count - 1; filter && roots && i >= 0; i--) {
        int radix = f->radices[i], stride = f->strides[i], step = size / (radix * stride);
        for (int b = 0; b < size / radix; b++) {
            double complex *z = filter + b + b / stride * (radix - 1) * stride, out[16] = {0};
            for (int k = 0; k < radix; k++)
                for (int t = 0; t < radix; t++)
                    out[k] += z[t * stride] * roots[k * (t * stride + b % stride) * step % size];
            for (int k = 0; k < radix; k++)
                z[k * stride] = out[k];
        }
    }
    if (!roots) {
        free(filter);
        return NULL;
    }
    free(roots);
    return filter;
}

/* Adds the butterflies of level `level`, followed by the twiddles that lie between level `twiddle`
 * and the one below it, if there is one, or else by `filter`, if there is one. */
static void add_stage(direct_plan *plan, const fft *f, int level, int twiddle,
                      const double complex *filter)
{
    int radix = f->radices[level], stride = f->strides[level], butterflies = f->size / radix;
    bool twiddles = twiddle > 0 && twiddle < f->count, scales = twiddles || filter;
    plan->stages[plan->tile.stages++] = (direct_stage){
        .radix = radix,
        .stride = stride,
        .butterflies = butterflies,
        .roots = plan->table_count,
        .factors = scales ? plan->table_count + radix : -1,
        .inverse_stride = 1.0f / (float)stride,
    };
    for (int t = 0; t < radix; t++)
        plan->table[plan->table_count++] = (float complex)phase(2.0 * t / radix);
    for (int i = 0; scales && i < f->size; i++) {
        int b = i / radix, slot = b + (b / stride * (radix - 1) + i % radix) * stride;
        double complex value = filter ? filter[slot] : 1;
        if (twiddles) {
            int below = f->strides[twiddle], digit = slot / below % f->radices[twiddle];
            value = phase(2.0 * digit * (slot % below) / (below * f->radices[twiddle]));
        }
        plan->table[plan->table_count++] = (float complex)value;
    }
}

static bool add_stages(direct_plan *plan, const fft *f, bool backward)
{
    double complex *filter = f->convolves ? make_filter(f) : NULL;
    if (f->convolves && !filter)
        return false;
    if (f->convolves || !backward)
        for (int level = f->count - 1; level >= 0; level--)
            add_stage(plan, f, level, level, filter);
    if (f->convolves || backward)
        for (int level = 0; level < f->count; level++)
            add_stage(plan, f, level, level + 1, NULL);
    free(filter);
    return true;
}

/* --- From cells and modes to the DFT --- */

/* A cell or a mode is  own Z[index] + other Z[index of the one that it is paired with]. */
typedef struct term {
    int index;
    double complex own, other;
} term;

typedef struct axis {
    int length;
    bool periodic, low_open, high_open, mixed;
} axis;

static term cell_term(axis a, int cell)
{
    int index = a.periodic ? cell : cell % 2 ? a.length - 1 - cell / 2 : cell / 2;
    double sign = a.high_open && cell % 2 ? -1 : 1;
    return (term){index, sign * phase(a.mixed ? (double)index / a.length : 0), 0};
}

static int partner_of(axis a, int mode)
{
    return a.mixed ? a.length - 1 - mode : (a.length - mode) % a.length;
}

/* Half of the mode's angle, in half turns. */
static double half_angle(axis a, int mode)
{
    return (a.periodic ? mode : (mode + (a.mixed ? 0.5 : 0)) / 2) / a.length;
}

static term mode_term(axis a, int mode)
{
    bool level = mode == 0 && !a.periodic && !a.mixed;
    double complex w =
        phase(a.periodic ? -0.25 : half_angle(a, mode)) / sqrt((level ? 4 : 2) * a.length);
    return partner_of(a, mode) == mode ? (term){mode, 2 * creal(w), 0} : (term){mode, w, conj(w)};
}

/* Puts partners at j and length - 1 - j. The modes that are their own partners meet in the middle.
 */
static void order_modes(axis a, const fft *f, int *modes)
{
    int paired = 0, single = (a.length - 1) / 2;
    for (int slot = 0; slot < a.length; slot++) {
        int mode = f->convolves ? slot : frequency_in(f, slot), partner = partner_of(a, mode);
        if (mode == partner) {
            modes[single++] = mode;
        } else if (slot < (f->convolves ? partner : slot_of(f, partner))) {
            modes[paired] = mode;
            modes[a.length - ++paired] = partner;
        }
    }
}

/* Sets pair j of the way into the tile, or out of it. A convolution's two FFTs both run forwards,
 * which leaves its result reversed. */
static void set_gate(direct_plan *plan, const fft *f, bool leaving, bool of_modes, int j,
                     const term pair[2])
{
    int *slots = plan->slots + (leaving ? 2 * plan->pairs : 0) + 2 * j;
    float complex *own = plan->weights + (leaving ? 4 * plan->pairs : 0) + 2 * j;
    float complex *other = own + 2 * plan->pairs;
    for (int i = 0; i < 2; i++) {
        int index = pair[i].index;
        int slot = of_modes ? slot_of(f, index) : index;
        if (f->convolves)
            slot = leaving ? (f->size - index) % f->size : index;
        slots[i] = DIRECT_SPACED(slot, plan->tile.gap_bits);
        own[i] = (float complex)(pair[i].own * chirp(f, index));
        other[leaving ? 1 - i : i] = (float complex)(pair[1 - i].other * chirp(f, index));
    }
}

static void set_eigenvalues(direct_plan *plan, axis a, const int *modes)
{
    for (int j = 0; j < a.length; j++) {
        double angle = M_PI * half_angle(a, modes[j]), root = a.low_open ? cos(angle) : sin(angle);
        plan->eigenvalues[j] = (float)(4 * root * root);
        if (root == 0)
            plan->constant_mode = j;
    }
}

bool direct_plan_make(direct_plan *plan, int length, const direct_end ends[2], bool backward)
{
    axis a = {length, ends[0] == DIRECT_PERIODIC, ends[0] == DIRECT_OPEN, ends[1] == DIRECT_OPEN,
              ends[0] != ends[1]};
    fft f = fft_for(length);
    *plan = (direct_plan){
        .pairs = (length + 1) / 2, .tile = direct_tile_for(length), .constant_mode = -1};
    plan->backward = backward;
    plan->largest_radix = f.radices[0];
    plan->table = calloc(4 * (size_t)f.count * f.size + 1, sizeof *plan->table);
    plan->slots = calloc(4 * (size_t)plan->pairs, sizeof *plan->slots);
    plan->weights = calloc(8 * (size_t)plan->pairs, sizeof *plan->weights);
    plan->eigenvalues = calloc(length, sizeof *plan->eigenvalues);
    int *modes = calloc(length, sizeof *modes);
    bool made = plan->table && plan->slots && plan->weights && plan->eigenvalues && modes &&
                add_stages(plan, &f, backward);
    if (made) {
        order_modes(a, &f, modes);
        set_eigenvalues(plan, a, modes);
        for (int j = 0, mirror = length - 1; j <= mirror; j++, mirror--) {
            set_gate(plan, &f, backward, false, j, (term[]){cell_term(a, j), cell_term(a, mirror)});
            set_gate(plan, &f, !backward, true, j,
                     (term[]){mode_term(a, modes[j]), mode_term(a, modes[mirror])});
        }
    }
    free(modes);
    return made;
}

void direct_plan_free(direct_plan *plan)
{
    free(plan->table);
    free(plan->slots);
    free(plan->weights);
    free(plan->eigenvalues);
}
