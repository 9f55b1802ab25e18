/* From a pixel to a ray, and from the light along it back to the pixel. */

typedef struct ray {
    float3 origin, direction;
} ray;

#define FAR_AWAY 1e30f

float inner(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

float3 unit(float3 v)
{
    return v * native_rsqrt(inner(v, v) + 1e-30f);
}

float3 along(ray r, float distance)
{
    return r.origin + distance * r.direction;
}

/* Rises from 0 to 1 as t does, level at both ends. */
float ease(float t)
{
    t = WITHIN(t, 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

/* Through (x, y), in pixels from the top left corner. */
ray camera_ray(constant frame *f, float x, float y)
{
    float3 aside = (2 * x / f->width - 1) * f->right + (1 - 2 * y / f->height) * f->up;
    ray r = {f->eye, f->forward};
    if (f->orthographic)
        r.origin += aside;
    else
        r.direction = unit(f->forward + aside);
    return r;
}

/* 1 / direction, kept finite. */
float3 slowness(ray r)
{
    float3 d = r.direction;
    return 1 / (float3)(d.x * d.x < 1e-24f ? 1e-12f : d.x, d.y * d.y < 1e-24f ? 1e-12f : d.y,
                        d.z * d.z < 1e-24f ? 1e-12f : d.z);
}

/* The distances at which a ray enters and leaves the domain. It misses if x >= y. */
float2 domain_span(constant frame *f, ray r)
{
    float3 slow = slowness(r), a = -r.origin * slow, b = (f->extent - r.origin) * slow;
    float3 in = (float3)(LEAST(a.x, b.x), LEAST(a.y, b.y), LEAST(a.z, b.z));
    float3 out = (float3)(MOST(a.x, b.x), MOST(a.y, b.y), MOST(a.z, b.z));
    return (float2)(MOST(MOST(in.x, in.y), MOST(in.z, 0.0f)), LEAST(LEAST(out.x, out.y), out.z));
}

/* In [0, 1), and far from its neighbours' values: the R2 low-discrepancy sequence. */
float pixel_noise(int x, int y)
{
    return (float)(((uint)x * 3242174889u + (uint)y * 2447445414u) >> 8) * 0x1p-24f;
}

/* Radiance to display light. Channels saturate one by one, as on film, which takes a bright
 * flame from orange through yellow to white. */
float3 tone_map(constant frame *f, float3 radiance)
{
    return 1 - native_exp(-f->exposure * radiance);
}

/* 1.055 x^(1/2.4) - 0.055 is a cubic in the fourth root of x, to within a tenth of a level. */
float3 to_srgb(float3 linear)
{
    float3 root = native_sqrt(native_sqrt(linear));
    float3 curved = ((-0.133061f * root + 0.943963f) * root + 0.261758f) * root - 0.072978f;
    return linear < 0.0031308f ? 12.92f * linear : curved;
}

/* `light` is what the pixel shows over black. */
void put_pixel(constant frame *f, global uchar4 *pixels, int x, int y, float3 light, float opacity)
{
    float rounding = 0.5f;
    if (f->alpha == OPAQUE) {
        opacity = 1;
        rounding = 0.01f + 0.98f * pixel_noise(y, x); /* Dither hides a dim backdrop's bands. */
    } else if (f->alpha == STRAIGHT) {
        opacity = MOST(MOST(light.x, light.y), MOST(light.z, opacity));
        light = opacity > 0.5f / 255 ? light / opacity : (float3)(0);
    }
    float4 level = 255 * (float4)(to_srgb(light), opacity) + rounding;
    pixels[x + (size_t)f->width * y] = convert_uchar4_sat(level);
}
