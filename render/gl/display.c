#include "display.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/fail.h"
#include "render/legend.h"
#include "sharing.h"

struct display {
    ocl_queue *queue;
    shared_buffer pixels, vertices;
    GLuint picture_program, line_program, texture, legend_texture, vertex_array;
    int width, height; /* Of the texture. */
    int vertex_count;
    render_legend legend;
    uint8_t card[LEGEND_MOST_BYTES];
};

static void attach_shader(GLuint program, GLenum stage, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "shaders/%s.%s", name, stage == GL_VERTEX_SHADER ? "vert" : "frag");
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &embedded_find(embedded_assets, path)->data, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool link_program(GLuint *program, const char *name, billow_error *error)
{
    *program = glCreateProgram();
    attach_shader(*program, GL_VERTEX_SHADER, name);
    attach_shader(*program, GL_FRAGMENT_SHADER, name);
    glLinkProgram(*program);
    GLint linked = 0;
    char log[1024] = "";
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ||
           fail(error, BILLOW_DEVICE_FAILED, "GL cannot build the %s shaders: %s", name, log);
}

static GLuint create_texture(void)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

display *display_create(const billow_device *device, cl_command_queue queue, bool shared,
                        billow_error *error)
{
    display *d = calloc(1, sizeof *d);
    if (!d) {
        fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the display");
        return NULL;
    }
    d->pixels.shared = d->vertices.shared = shared;
    d->queue = ocl_queue_join(device, queue, error);
    if (!d->queue || !link_program(&d->picture_program, "picture", error) ||
        !link_program(&d->line_program, "lines", error)) {
        display_destroy(d);
        return NULL;
    }
    glGenVertexArrays(1, &d->vertex_array);
    d->texture = create_texture();
    d->legend_texture = create_texture();
    return d;
}

void display_destroy(display *d)
{
    if (!d)
        return;
    shared_buffer_destroy(&d->pixels, d->queue);
    shared_buffer_destroy(&d->vertices, d->queue);
    glDeleteTextures(1, &d->texture);
    glDeleteTextures(1, &d->legend_texture);
    glDeleteVertexArrays(1, &d->vertex_array);
    glDeleteProgram(d->picture_program);
    glDeleteProgram(d->line_program);
    ocl_queue_destroy(d->queue);
    free(d);
}

bool display_shares(const display *d)
{
    return d->pixels.shared;
}

/* If sharing fails, the display copies from then on. */
static cl_mem acquire(display *d, shared_buffer *buffer, size_t bytes)
{
    cl_mem memory = shared_buffer_acquire(buffer, d->queue, bytes);
    if (memory || !buffer->shared)
        return memory;
    ocl_check(d->queue, NULL);
    shared_buffer_destroy(&d->pixels, d->queue);
    shared_buffer_destroy(&d->vertices, d->queue);
    d->pixels.shared = d->vertices.shared = false;
    return shared_buffer_acquire(buffer, d->queue, bytes);
}

static bool update_picture(display *d, renderer *r, const render_subject *subject,
                           const render_format *format, billow_error *error)
{
    size_t bytes = 4 * (size_t)format->width * (size_t)format->height;
    cl_mem pixels = acquire(d, &d->pixels, bytes);
    bool drawn = pixels && renderer_draw_into(r, subject, format, pixels, error);
    shared_buffer_release(&d->pixels, d->queue, bytes);
    if (!ocl_check(d->queue, error) || !drawn)
        return false;

    glBindTexture(GL_TEXTURE_2D, d->texture);
    if (format->width != d->width || format->height != d->height) {
        d->width = format->width;
        d->height = format->height;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, d->width, d->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     NULL);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, d->pixels.gl);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, d->width, d->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    d->legend = renderer_legend(r);
    return true;
}

bool display_update(display *d, renderer *r, const render_subject *subject,
                    const render_format *format, double top_speed, billow_error *error)
{
    d->vertex_count = 0;
    if (!update_picture(d, r, subject, format, error))
        return false;
    if (subject->scene->look.lines == BILLOW_NO_LINES)
        return true;

    int count = 0;
    cl_mem vertices = acquire(d, &d->vertices, (size_t)RENDER_MOST_VERTICES * RENDER_VERTEX_BYTES);
    bool traced =
        vertices && renderer_trace(r, subject, format, top_speed, vertices, &count, error);
    shared_buffer_release(&d->vertices, d->queue, (size_t)count * RENDER_VERTEX_BYTES);
    if (!ocl_check(d->queue, error) || !traced)
        return false;
    d->vertex_count = count;
    return true;
}

static void show_lines(const display *d)
{
    glUseProgram(d->line_program);
    /* The diverging palette is mostly pale, so lines on it are black. */
    glUniform1f(glGetUniformLocation(d->line_program, "shade"), d->legend.diverging ? 0 : 1);
    glBindBuffer(GL_ARRAY_BUFFER, d->vertices.gl);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, RENDER_VERTEX_BYTES, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_BLEND);
    glEnable(GL_LINE_SMOOTH);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_LINES, 0, d->vertex_count);
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(0);
}

static void show_texture(const display *d, GLuint texture, int left, int bottom, int width,
                         int height)
{
    glViewport(left, bottom, width, height);
    glUseProgram(d->picture_program);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* The legend is drawn here, so that it stays sharp at any scale of the picture. */
static void show_legend(display *d, int left, int width, int height)
{
    legend_card card = legend_place(&d->legend, width - left, height);
    if (card.zoom == 0)
        return;
    legend_paint(&d->legend, card, d->card);
    glBindTexture(GL_TEXTURE_2D, d->legend_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, card.width, card.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 d->card);
    show_texture(d, d->legend_texture, left + card.left, height - card.top - card.height,
                 card.width, card.height);
}

void display_show(display *d, int left, int width, int height)
{
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindVertexArray(d->vertex_array);
    show_texture(d, d->texture, left, 0, width - left, height);
    if (d->vertex_count > 0)
        show_lines(d);
    show_legend(d, left, width, height);
}

void display_read(int width, int height, uint8_t *pixels)
{
    size_t row = 4 * (size_t)width;
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (uint8_t *top = pixels, *bottom = pixels + (size_t)(height - 1) * row; top < bottom;
         top += row, bottom -= row)
        for (size_t i = 0; i < row; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
}
