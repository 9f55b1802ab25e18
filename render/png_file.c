#include "png_file.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/os.h"

static void stop(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, FILE *stream, const picture *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    /* Smoke is smooth, so one filter and run lengths pack it nearly as well as a slow search. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 image->has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    if (!image->has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int row = 0; row < image->height; row++)
        png_write_row(png, image->pixels + (size_t)row * (size_t)image->width * 4);
    png_write_end(png, NULL);
    return true;
}

bool png_file_write(FILE *stream, const char *name, const picture *image, billow_error *error)
{
    errno = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, stop, NULL);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = info && encode(png, info, stream, image) && fflush(stream) == 0;
    int cause = errno ? errno : EIO;
    png_destroy_write_struct(&png, &info);
    return written || fail(error, BILLOW_IO_FAILED, "cannot write %s: %s", name, strerror(cause));
}

bool png_file_save(const char *path, const picture *image, billow_error *error)
{
    os_draft draft;
    if (!os_draft_begin(&draft, path, error))
        return false;
    FILE *stream = fopen(draft.path, "wbe");
    bool written = stream && png_file_write(stream, path, image, error);
    if (!stream || (fclose(stream) != 0 && written))
        written = fail(error, BILLOW_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (written)
        return os_draft_commit(&draft, error);
    os_draft_discard(&draft);
    return false;
}
