#include "scene/words.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

bool number_parse(const char *text, double *value)
{
    static const char *const endless[] = {"forever", ".inf", "inf", NULL};
    if (word_index(endless, text) >= 0) {
        *value = INFINITY;
        return true;
    }

    const char *whole = text + (*text == '-' || *text == '+');
    int whole_length = (int)strspn(whole, digits);
    const char *fraction = whole + whole_length + (whole[whole_length] == '.');
    int fraction_length = (int)strspn(fraction, digits);
    const char *rest = fraction + fraction_length;
    long exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        const char *power = rest + 1 + (rest[1] == '-' || rest[1] == '+');
        size_t power_length = strspn(power, digits);
        if (power_length == 0 || power_length > 6)
            return false;
        exponent = strtol(rest + 1, NULL, 10);
        rest = power + power_length;
    }
    if (*rest || whole_length + fraction_length == 0 || whole_length + fraction_length > 400)
        return false;

    /* strtod wants the locale's decimal mark, so give it none: 1.25 becomes 125e-2. */
    char plain[432];
    snprintf(plain, sizeof plain, "%s%.*s%.*se%ld", *text == '-' ? "-" : "", whole_length, whole,
             fraction_length, fraction, exponent - fraction_length);
    *value = strtod(plain, NULL);
    return true;
}

static number_text with_digits(double value, int precision)
{
    number_text local, number = {""};
    snprintf(local.text, sizeof local.text, "%.*g", precision, value);
    int before_mark = (int)strspn(local.text, "0123456789+-e");
    const char *after_mark = strpbrk(local.text + before_mark, digits);
    append(number.text, sizeof number.text, "%.*s", before_mark, local.text);
    if (after_mark)
        append(number.text, sizeof number.text, ".%s", after_mark);
    return number;
}

number_text number_format(double value)
{
    if (isnan(value))
        return (number_text){"NaN"};
    if (isinf(value))
        return value > 0 ? (number_text){"forever"} : (number_text){"-infinity"};
    for (int precision = 15; precision < 17; precision++) {
        number_text number = with_digits(value, precision);
        double parsed;
        if (number_parse(number.text, &parsed) && parsed == value)
            return number;
    }
    return with_digits(value, 17);
}

static int folded(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return letter - 'A' + 'a';
    return letter == '-' ? '_' : (unsigned char)letter;
}

bool same_word(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return folded(*a) == folded(*b);
}

int word_index(const char *const *words, const char *word)
{
    for (int index = 0; words[index]; index++)
        if (same_word(words[index], word))
            return index;
    return -1;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* The cost of editing `a` into `b`, over the start of each. Adding a letter costs half as much as
 * dropping or changing one, because people shorten names. */
static int edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    int columns = smaller((int)strlen(b), LONGEST);
    int row[LONGEST + 1];
    for (int j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int diagonal = row[0];
        row[0] += 2;
        for (int j = 1; j <= columns; j++) {
            int changed = diagonal + (folded(a[i]) == folded(b[j - 1]) ? 0 : 2);
            diagonal = row[j];
            row[j] = smaller(changed, smaller(row[j] + 2, row[j - 1] + 1));
        }
    }
    return row[columns];
}

void suggestion_offer(suggestion *hint, const char *valid)
{
    int distance = edit_distance(hint->wrong, valid);
    if (!*hint->nearest || distance < hint->distance) {
        snprintf(hint->nearest, sizeof hint->nearest, "%s", valid);
        hint->distance = distance;
    }
    append(hint->all, sizeof hint->all, "%s%s", *hint->all ? ", " : "", valid);
}

void copy_stem(char name[BILLOW_NAME_SIZE], const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *start = slash ? slash + 1 : path;
    const char *dot = strrchr(start, '.');
    size_t length = dot && dot > start ? (size_t)(dot - start) : strlen(start);
    if (length >= BILLOW_NAME_SIZE) {
        length = BILLOW_NAME_SIZE - 1;
        while (length > 0 && (start[length] & 0xc0) == 0x80)
            length--;
    }
    memcpy(name, start, length);
    name[length] = '\0';
}

void append(char *text, size_t size, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}
