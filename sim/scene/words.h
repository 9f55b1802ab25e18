/* Numbers and names as a scene spells them. Nothing here depends on the locale. */
#ifndef WORDS_H
#define WORDS_H

#include "billow/scene.h"

/* Takes decimal notation with an optional exponent, and "forever" or ".inf" for infinity. */
bool number_parse(const char *text, double *value);

typedef struct number_text {
    char text[40];
} number_text;

/* The shortest text that number_parse turns back into the same bits. */
number_text number_format(double value);

/* Equality that ignores letter case, and takes "-" and "_" for the same. */
bool same_word(const char *a, const char *b);

/* The index of `word` in a NULL-terminated list, or -1. */
int word_index(const char *const *words, const char *word);

/* Collects the valid names for a place where `wrong` was found. */
typedef struct suggestion {
    const char *wrong;
    char nearest[64];
    int distance;
    char all[1024]; /* Joined by commas. */
} suggestion;

void suggestion_offer(suggestion *hint, const char *valid);

/* A file's name without its folder and suffix, cut to fit between characters. */
void copy_stem(char name[BILLOW_NAME_SIZE], const char *path);

/* Adds to the end of a string, and cuts off what does not fit. */
__attribute__((format(printf, 3, 4))) void append(char *text, size_t size, const char *format, ...);

#endif
