#include "tui/shell/search.h"

#include <string.h>

struct search search_for(const char *typed)
{
    struct search search = {0};
    char *words = arena_printf(&search.words.arena, "%s", typed);
    search_fold(words);
    for (const char *word = words + strspn(words, " "); *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        lines_add(&search.words, "%.*s", (int)length, word);
        word += length;
    }
    return search;
}

void search_fold(char *text)
{
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text = (char)(*text - 'A' + 'a');
}

bool search_finds(const struct search *search, const char *folded)
{
    for (size_t i = 0; i < search->words.count; i++)
        if (!strstr(folded, search->words.items[i]))
            return false;
    return true;
}

void search_free(struct search *search)
{
    lines_free(&search->words);
}
