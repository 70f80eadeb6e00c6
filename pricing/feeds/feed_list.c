/* Feeds that are a JSON list, in pages. */
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/feed.h"

static bool take_item(struct json_reader *reader, const struct node *item, struct error *err)
{
    struct feed_list *list = (struct feed_list *)reader;
    list->page.items++;
    return list->take(list, item, err);
}

static bool take_next(struct json_reader *reader, const struct node *next, struct error *err)
{
    struct feed_list *list = (struct feed_list *)reader;
    (void)err;
    list->page.next = batch_text(list->batch, next->text);
    return true;
}

static bool note_envelope(struct json_reader *reader, const struct node *end, struct error *err)
{
    (void)end, (void)err;
    ((struct feed_list *)reader)->is_paged = true;
    return true;
}

static bool end_page(struct json_reader *reader, const struct node *end, struct error *err)
{
    struct feed_list *list = (struct feed_list *)reader;
    (void)end, (void)err;
    if (list->is_paged)
        LIST_APPEND(&list->batch->pages, list->page);
    list->is_paged = false;
    list->page.items = 0;
    list->page.next = "";
    return true;
}

/* In a bare array, an element is an item or a whole page. */
static bool take_element(struct json_reader *reader, const struct node *element, struct error *err)
{
    struct feed_list *list = (struct feed_list *)reader;
    const struct node *items = node_at(element, list->key);
    if (items->kind != NODE_ARRAY)
        return take_item(reader, element, err);
    FOR_EACH_NODE (item, items) {
        if (!take_item(reader, item, err))
            return false;
    }
    list->is_paged = true;
    return take_next(reader, node_at(element, list->next_key), err) &&
           end_page(reader, element, err);
}

static bool mentions_key(const char *text, const char *key)
{
    for (const char *quote = text; (quote = strchr(quote, '"')); quote++)
        if (text_starts_with(quote + 1, key) && quote[1 + strlen(key)] == '"')
            return true;
    return false;
}

bool feed_read_list(struct feed_list *list, struct input *input, struct error *err)
{
    const struct json_route in_pages[] = {
        {{list->key, "*"}, take_item},        {{list->key}, note_envelope, .at_close = true},
        {{list->next_key}, take_next},        {{""}, take_element},
        {{NULL}, end_page, .at_close = true},
    };
    const struct json_route one_by_one = {.take = take_item};
    const char *start = input->piece.bytes + strspn(input->piece.bytes, " \t\r\n");
    bool is_listed = *start == '[' || mentions_key(start, list->key);
    list->reader.routes = is_listed ? in_pages : &one_by_one;
    list->reader.route_count = is_listed ? COUNT_OF(in_pages) : 1;
    list->page =
        (struct feed_page){batch_file(list->batch)->format, list->batch->files.count - 1, 0, ""};
    bool ok = json_stream(input, &list->reader, err);
    list->reader.routes = NULL;
    return ok;
}

/* Azure's link says how many items come before the next page. -1 for any other. */
static long skip_of(const char *link, size_t *query_length)
{
    const char *skip = strstr(link, "skip=");
    *query_length = skip ? (size_t)(skip - link) : 0;
    return skip ? (long)(strtoul(skip + 5, NULL, 10) % 1000000000) : -1;
}

/* A link as its query, and how many items it skips. */
static const struct key *key_link(struct batch *batch, const char *link, long skip)
{
    size_t length;
    skip_of(link, &length);
    key_reset(&batch->key);
    key_add_number(&batch->key, (double)(hash_bytes(HASH_SEED, link, length) >> 11));
    key_add_number(&batch->key, (double)skip);
    return &batch->key;
}

static void check_format(struct batch *batch, const struct index *links, const char *format)
{
    const struct feed_page *open = NULL;
    size_t starts = 0;
    size_t ends = 0;
    for (const struct feed_page *page = batch->pages.items;
         page < batch->pages.items + batch->pages.count; page++) {
        size_t length;
        long before = skip_of(page->next, &length) - page->items;
        if (page->format != format)
            continue;
        open = page->next[0] ? page : open;
        ends += !page->next[0];
        starts += length && before == 0;
        if (length && before > 0 &&
            index_find(links, key_link(batch, page->next, before)) == INDEX_ABSENT)
            lines_add(&batch->notes,
                      "%s: pages are missing before it, as it starts at item %ld; the "
                      "import is incomplete",
                      batch->files.items[page->file].name, before + 1);
    }
    if (open && (!ends || ends < starts))
        lines_add(&batch->notes,
                  "%s: pages are missing after it: it names a next page, and no last "
                  "page was given; the import is incomplete",
                  batch->files.items[open->file].name);
}

void feed_check_pages(struct batch *batch)
{
    struct index links = {0};
    for (size_t i = 0, length; i < batch->pages.count; i++) {
        const char *next = batch->pages.items[i].next;
        index_intern(&links, key_link(batch, next, skip_of(next, &length)), i);
    }
    for (size_t i = 0; i < batch->pages.count; i++)
        if (batch_is_first(batch, "pages", batch->pages.items[i].format))
            check_format(batch, &links, batch->pages.items[i].format);
    index_free(&links);
}
