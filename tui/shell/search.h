/* Words typed to find or filter with. A text matches if it has them all, ignoring ASCII case. */
#ifndef TUI_SHELL_SEARCH_H
#define TUI_SHELL_SEARCH_H

#include "base/text.h"

/* End with search_free. */
struct search {
    struct lines words;
};

struct search search_for(const char *typed);
/* Puts a text in lower case, as search_finds needs it. */
void search_fold(char *text);
bool search_finds(const struct search *search, const char *folded);
void search_free(struct search *search);

#endif
