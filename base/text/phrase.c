#include "base/text/phrase.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static const struct spelling {
    const char *word;
    const char *others;
} spellings[] = {
    {"hour", " h hr hrs hours hourly "},
    {"day", " days daily "},
    {"week", " wk wks weeks weekly "},
    {"month", " mo mos mon mth mths months monthly "},
    {"year", " y yr yrs years yearly annual annually annum "},
    {"per", " / "},
    {"min", " minimum "},
    {"max", " maximum "},
    {"%", " percent pct percentage "},
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* The bytes of the character at `text` if it is a letter, or 0. */
static size_t letter_length(const char *text)
{
    const char *next = text;
    uint32_t c = text_next(&next);
    bool is_letter = c < 0x80
                         ? is_lower(*text) || is_upper(*text)
                         : c >= 0xC0 && c != 0xD7 && (c < 0x2000 || c >= 0x3040) && c >> 8 != 0xFF;
    return is_letter ? (size_t)(next - text) : 0;
}

/* "pricePerGPU" is three words, but "GiB" is one. */
static bool starts_hump(const char *word, size_t length)
{
    return length >= 2 && !text_starts_with(word, "infiniband") && is_upper(word[length]) &&
           is_lower(word[length - 1]) && (length > 2 || is_lower(word[0]));
}

static size_t word_length(const char *text, bool follows_number)
{
    size_t length = strspn(text, DIGITS);
    if (length && (text[length] == '.' || text[length] == ',') && is_digit(text[length + 1]))
        return length + 1 + strspn(text + length + 1, DIGITS);
    if (length || (follows_number && (*text | 0x20) == 'x')) /* 8xH100 */
        return length ? length : 1;
    while (!starts_hump(text, length) && (letter_length(text + length) || is_digit(text[length])))
        length += is_digit(text[length]) ? 1 : letter_length(text + length);
    return length;
}

static void add_word(struct phrase *phrase, const char *text, size_t length)
{
    if (phrase->count == PHRASE_WORDS) {
        text_copy(phrase->words[PHRASE_WORDS - 1], WORD_BYTES, "...");
        return;
    }
    char padded[WORD_BYTES + 2] = " ";
    char *word = phrase->words[phrase->count++];
    length = length < WORD_BYTES ? length : WORD_BYTES - 1;
    for (size_t i = 0; i < length; i++)
        word[i] = padded[i + 1] = (char)(is_upper(text[i]) ? text[i] | 0x20 : text[i]);
    word[length] = '\0';
    padded[length + 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strstr(spellings[i].others, padded))
            text_copy(word, WORD_BYTES, spellings[i].word);
}

static void add_words(struct phrase *phrase, const char *text, const char *end)
{
    for (const char *c = text, *next; c < end; c = next) {
        size_t length = word_length(c, c > text && is_digit(c[-1]));
        if (*c == '.' && is_digit(c[1]) && (c == text || c[-1] == ' ')) /* .5 */
            length = 1 + strspn(c + 1, DIGITS);
        next = c;
        uint32_t sign = text_next(&next);
        bool is_sign = (sign < 0x80 && strchr("$%/#", *c)) || (sign >= 0xA2 && sign <= 0xA5) ||
                       (sign >= 0x20A0 && sign <= 0x20CF);
        if (length)
            next = c + length < end ? c + length : end;
        if (sign == 0xD7)
            add_word(phrase, "x", 1);
        else if (length || is_sign)
            add_word(phrase, c, (size_t)(next - c));
    }
}

struct phrase phrase_of(const char *text)
{
    struct phrase phrase = {0};
    add_words(&phrase, text, text + strlen(text));
    return phrase;
}

/* How many words from `first` make up the first of `choices`, or 0. */
static int match(const struct phrase *phrase, int first, const char *choices)
{
    for (int i = first; i < phrase->count && phrase->words[i][0] == *choices; i++) {
        size_t length = strcspn(choices, " |");
        if (strncmp(phrase->words[i], choices, length) != 0 || phrase->words[i][length])
            return 0;
        if (choices[length] != ' ')
            return i - first + 1;
        choices += length + 1;
    }
    return 0;
}

static const char *next_choice(const char *choices)
{
    const char *bar = strchr(choices, '|');
    return bar ? bar + 1 : NULL;
}

bool phrase_is(const struct phrase *phrase, const char *choices)
{
    for (; phrase->count && choices; choices = next_choice(choices))
        if (match(phrase, 0, choices) == phrase->count)
            return true;
    return false;
}

bool phrase_has(const struct phrase *phrase, const char *choices)
{
    struct phrase copy = *phrase;
    return phrase_take(&copy, choices);
}

void phrase_remove(struct phrase *phrase, int first, int count)
{
    phrase->count -= count;
    memmove(phrase->words + first, phrase->words + first + count,
            (size_t)(phrase->count - first) * WORD_BYTES);
}

bool phrase_take(struct phrase *phrase, const char *choices)
{
    int before = phrase->count;
    for (; phrase->count && choices; choices = next_choice(choices)) {
        for (int i = 0; i < phrase->count;) {
            int length = match(phrase, i, choices);
            if (length)
                phrase_remove(phrase, i, length);
            else
                i++;
        }
    }
    return phrase->count < before;
}

bool phrase_text_is(const char *text, const char *choices)
{
    struct phrase phrase = phrase_of(text);
    return phrase_is(&phrase, choices);
}

double phrase_number(const struct phrase *phrase, int index)
{
    if (index < 0 || index >= phrase->count ||
        !is_digit(phrase->words[index][phrase->words[index][0] == '.']))
        return -1;
    struct label digits = label_printf("%s", phrase->words[index]);
    char *comma = strchr(digits.text, ',');
    if (comma && strlen(comma + 1) == 3)
        memmove(comma, comma + 1, 4);
    else if (comma)
        *comma = '.';
    return strtod(digits.text, NULL);
}

/* The bytes of a mark that groups digits or starts a fraction, if a digit follows it. */
static size_t mark_length(const char *text)
{
    const char *next = text;
    uint32_t c = text_next(&next);
    bool is_mark = c == '.' || c == ',' || c == ' ' || c == '\'' || c == 0x2009 || c == 0x2019;
    return is_mark && is_digit(*next) ? (size_t)(next - text) : 0;
}

static size_t scale_length(const char *text)
{
    size_t gap = *text == ' ';
    if ((*text | 0x20) == 'e' && is_digit(text[1 + (text[1] == '-' || text[1] == '+')]))
        return 2 + strspn(text + 2, DIGITS);
    if (text[gap] == '%')
        return gap + 1;
    size_t letters =
        text_starts_with(text + gap, "bn") ? 2 : (size_t)(strspn(text + gap, "kKMBT") > 0);
    return letters && !letter_length(text + gap + letters) ? gap + letters : 0;
}

static size_t million_length(const char *text)
{
    size_t gap = *text == ' ';
    size_t letters =
        text_starts_with(text + gap, "million") ? 7 : 2 * (size_t)(strspn(text + gap, "M") == 2);
    return letters && !letter_length(text + gap + letters) ? gap + letters : 0;
}

/* A minus or an opening bracket before the number, even before its currency sign, makes it
 * negative, as accountants write it. */
static bool is_negative(const char *text, const char *start, const char *end)
{
    bool follows_word = start - text > 1 && (is_lower(start[-2]) || is_upper(start[-2]));
    return (start > text && start[-1] == '-' && !follows_word) ||
           (*text == '-' && start - text <= 4) || text_starts_with(text, "\u2212") ||
           (*text == '(' && start - text <= 4 && *end == ')');
}

static struct label find_number(const char *text, const char **start, const char **end)
{
    const char *c = *start = *end = text + strcspn(text, DIGITS);
    if (!*c)
        return (struct label){""};
    if (c > text && (c[-1] == '.' || c[-1] == ',') && (c - 1 == text || !is_lower(c[-2])))
        --*start;
    for (c += strspn(c, DIGITS); mark_length(c); c += strspn(c, DIGITS))
        c += mark_length(c);
    size_t million = million_length(c);
    *end = c + (million ? million : scale_length(c));
    return label_printf("%s%.*s%s", is_negative(text, *start, *end) ? "-" : "",
                        (int)(*end - million - *start), *start, million ? "M" : "");
}

struct label quantity_number(const char *text)
{
    const char *start;
    const char *end;
    return find_number(text, &start, &end);
}

struct quantity quantity_of(const char *text)
{
    const char *start;
    const char *end;
    struct quantity quantity = {.number = find_number(text, &start, &end)};
    add_words(&quantity.words, text, start);
    add_words(&quantity.words, end, end + strlen(end));
    return quantity;
}
