/* A heading or a cell as a few lower-case words, so that "$/GPU/hr" and "USD per GPU-hour" can be
 * read by one rule. Signs are words, "/" is "per", and units of time have one spelling each. */
#ifndef BASE_TEXT_PHRASE_H
#define BASE_TEXT_PHRASE_H

#include "base/text.h"

enum { PHRASE_WORDS = 32, WORD_BYTES = 24 };

/* A text with too many words ends in "...", which matches nothing. */
struct phrase {
    int count;
    char words[PHRASE_WORDS][WORD_BYTES];
};

struct phrase phrase_of(const char *text);

/* `choices` are runs of words with '|' between: "on demand|payg". */
bool phrase_is(const struct phrase *phrase, const char *choices);
bool phrase_has(const struct phrase *phrase, const char *choices);
/* Removes every run that is one of them, the earlier choices first. True if there was any. */
bool phrase_take(struct phrase *phrase, const char *choices);
void phrase_remove(struct phrase *phrase, int first, int count);
/* Whether a whole text is one of the choices. */
bool phrase_text_is(const char *text, const char *choices);
/* The word's value if it is a plain number, or -1. */
double phrase_number(const struct phrase *phrase, int index);

/* A cell cut into its first number and the words around it: "$2.30/GPU/hr" is "2.30" and the rest.
 */
struct quantity {
    struct label number; /* as written, with any k, M, B or %; empty if there is none */
    struct phrase words;
};

struct quantity quantity_of(const char *text);
/* The number alone, which is quicker. */
struct label quantity_number(const char *text);

#endif
