/* What all the C tests share. Criterion runs each test in a process of its own, so whatever these
 * calls hand out belongs to one test, and is cleaned up when it ends. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <criterion/criterion.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "billow.h"

/* The best GPU, or else the CPU. $BILLOW_TEST_DEVICE (gpu, cpu or an index) overrides it. */
billow_device *test_device(void);

/* An empty folder, the same throughout the test, and the path of `name` within it. */
const char *test_folder(void);
const char *test_path(const char *name);

/* Writes test_path(name), with any folders in the name, and returns that path. */
const char *test_write(const char *name, const char *text);

/* A file's contents and a zero byte. `size` may be NULL. */
const char *test_read(const char *path, size_t *size);

/* As sprintf, into memory that lasts for the test. */
__attribute__((format(printf, 1, 2))) const char *test_format(const char *format, ...);

/* The billow program: $BILLOW, or else the one in this build. */
const char *test_program(void);

/* A file in the checkout: $BILLOW_CHECKOUT, or else the one that this was built from. */
const char *test_checkout(const char *name);

/* A file in $BILLOW_SHARED, or else the checkout's ../shared. Skips the test if it is absent. */
const char *test_shared(const char *name);

/* Lets the process take only this many more bytes. */
void test_limit_memory(uint64_t bytes);

/* Repeatable random numbers. Any seed will do: test_random random = {7}; */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t test_bits(test_random *random);
double test_uniform(test_random *random, double low, double high);
int test_integer(test_random *random, int low, int high); /* Both ends included. */

/* Asserts |actual - expected| <= tolerance. NaN always fails. */
#define assert_close(actual, expected, tolerance)                                              \
    do {                                                                                       \
        double actual_ = (actual), expected_ = (expected), tolerance_ = (tolerance);           \
        cr_assert(fabs(actual_ - expected_) <= tolerance_, "%s is %.9g, not %.9g within %.3g", \
                  #actual, actual_, expected_, tolerance_);                                    \
    } while (0)

/* Asserts that a call succeeded, and shows its billow_error if not. */
#define assert_ok(call, error) cr_assert(call, "%s: %s", #call, (error).message)

#define assert_contains(text, part)                                                  \
    do {                                                                             \
        const char *text_ = (text), *part_ = (part);                                 \
        cr_assert(strstr(text_, part_), "\"%s\" is missing from: %s", part_, text_); \
    } while (0)

#endif
