/* Large JSON, read in one pass. A reader names the paths that it wants, and is handed each
 * value there as a small tree. It is the only user of yajl. Several documents may follow one
 * another, as pages that were joined do. */
#ifndef BASE_IO_JSON_STREAM_H
#define BASE_IO_JSON_STREAM_H

#include "base/io/input.h"

enum { JSON_ROUTE_DEPTH = 6 };

enum node_kind { NODE_NULL, NODE_TEXT, NODE_NUMBER, NODE_OBJECT, NODE_ARRAY };

/* A JSON value, which lasts until the function that was handed it returns. true and false are
 * text. */
struct node {
    enum node_kind kind;
    const char *key;  /* "" in an array */
    const char *text; /* a number's own digits; "" for null and containers */
    long line;        /* of the value, or for a scalar inside a tree, of its container */
    struct node *child;
    struct node *next;
};

#define FOR_EACH_NODE(item, parent)                                                                \
    for (const struct node *(item) = (parent)->child; (item); (item) = (item)->next)

/* The value at keys joined by '/', in any letter case. Never NULL: what is absent is null. */
const struct node *node_at(const struct node *node, const char *path);
const char *node_text(const struct node *node, const char *path);

struct json_reader;

struct json_route {
    const char *path[JSON_ROUTE_DEPTH]; /* "*" is any key or element; none is the document */
    bool (*take)(struct json_reader *reader, const struct node *node, struct error *err);
    /* If not NULL, a value whose key this turns down is skipped without being built. */
    bool (*wants)(struct json_reader *reader, const char *key);
    /* Instead of being built, the container is entered, and `take` gets a null when it closes. */
    bool at_close;
};

/* What to take from a stream. Make it the first member of a struct that holds your state. */
struct json_reader {
    const struct json_route *routes; /* at most 32 */
    size_t route_count;
    struct label keys[JSON_ROUTE_DEPTH]; /* on the way to the value that is being handed over */
};

/* Whether a file that starts so is meant as JSON. */
bool json_starts(const char *text);
bool json_stream(struct input *input, struct json_reader *reader, struct error *err);
/* For JSON in memory. Lines are counted if `line` is 0; otherwise every node and error gets it. */
bool json_stream_text(const char *file, long line, const char *text, struct json_reader *reader,
                      struct error *err);

#endif
