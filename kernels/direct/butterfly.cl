/* Small discrete Fourier transforms in registers. With a constant radix, every loop unrolls. */

#define LARGEST_RADIX 16

/* Loops t from `first` to below `end`. Compilers may unroll before they inline and learn the radix,
 * so the loop itself has constant bounds. */
#define each_unrolled(t, first, end) \
    _Pragma("unroll") for (int t = first; t < LARGEST_RADIX; t++) if (t < (end))

INLINE bundle times_minus_i(bundle z)
{
    return (bundle)(z.hi, -z.lo);
}

INLINE bundle times(bundle z, float2 w)
{
    return (bundle)(z.lo * w.x - z.hi * w.y, z.lo * w.y + z.hi * w.x);
}

/* z exp(-2 pi i turn / 16), for turn in 0..7. */
INLINE bundle turned(bundle z, int turn)
{
    const float cosine = 0.92387953251f, sine = 0.38268343237f;
    if (turn >= 4)
        z = times_minus_i(z);
    if (turn % 4 == 1)
        return times(z, (float2)(cosine, -sine));
    if (turn % 4 == 2)
        return (z + times_minus_i(z)) * M_SQRT1_2_F;
    if (turn % 4 == 3)
        return times(z, (float2)(sine, -cosine));
    return z;
}

/* One radix-2 step of Stockham's FFT, which joins transforms of length `done` in pairs. */
INLINE void double_length(bundle *z, int radix, int done)
{
    if (done >= radix)
        return;
    bundle joined[LARGEST_RADIX];
    each_unrolled (t, 0, radix / 2) {
        int k = t % done;
        bundle odd = turned(z[t + radix / 2], 8 * k / done);
        joined[2 * t - k] = z[t] + odd;
        joined[2 * t - k + done] = z[t] - odd;
    }
    each_unrolled (t, 0, radix)
        z[t] = joined[t];
}

/* Inputs t and radix - t meet the same cosines and opposite sines. */
INLINE void odd_butterfly(bundle *z, int radix, global const float2 *roots, int root_step)
{
    bundle first = z[0], sum[LARGEST_RADIX / 2], difference[LARGEST_RADIX / 2];
    each_unrolled (t, 1, (radix + 1) / 2) {
        sum[t] = z[t] + z[radix - t];
        difference[t] = times_minus_i(z[t] - z[radix - t]);
        z[0] += sum[t];
    }
    each_unrolled (k, 1, (radix + 1) / 2) {
        bundle even = first, odd = 0.0f;
        each_unrolled (t, 1, (radix + 1) / 2) {
            int turn = k * t % radix;
            float2 root = roots[root_step * (turn <= radix / 2 ? turn : radix - turn)];
            even += sum[t] * root.x;
            odd += difference[t] * (turn <= radix / 2 ? -root.y : root.y);
        }
        z[k] = even + odd;
        z[radix - k] = even - odd;
    }
}

/* Two and three share no factor, so they combine with no twiddles between them (Good's method). */
INLINE void sixfold_butterfly(bundle *z, global const float2 *roots)
{
    bundle sums[LARGEST_RADIX], differences[LARGEST_RADIX];
    each_unrolled (t, 0, 3) {
        sums[t] = z[2 * t] + z[(2 * t + 3) % 6];
        differences[t] = z[2 * t] - z[(2 * t + 3) % 6];
    }
    odd_butterfly(sums, 3, roots, 2);
    odd_butterfly(differences, 3, roots, 2);
    each_unrolled (k, 0, 6)
        z[k] = k % 2 ? differences[k % 3] : sums[k % 3];
}

INLINE void butterfly(bundle *z, int radix, global const float2 *roots)
{
    if (radix % 2) {
        odd_butterfly(z, radix, roots, 1);
    } else if (radix == 6) {
        sixfold_butterfly(z, roots);
    } else {
        double_length(z, radix, 1);
        double_length(z, radix, 2);
        double_length(z, radix, 4);
        double_length(z, radix, 8);
    }
}
