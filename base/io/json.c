#include "base/io/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/io/bounds.h"

struct json_place {
    const cJSON *item;
    long line;
};

static long line_at(const char *text, const char *place)
{
    long line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static const char *past_string(const char *quote)
{
    const char *c = quote + 1;
    while (*c && *c != '"')
        c += *c == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

const char *json_without_python_numbers(const char *text, struct arena *arena)
{
    struct buffer copy = {0};
    for (const char *c = text, *next; *c; c = next) {
        size_t word = strspn(c, "-NaInfity");
        struct label token = label_printf("%.*s", int_min((int)word, 16), c);
        bool is_special =
            text_equal(token.text, "NaN") || text_equal(token.text + (*c == '-'), "Infinity");
        next = *c == '"' ? past_string(c) : c + (word ? word : 1);
        buffer_add(&copy, is_special ? "null" : c, is_special ? 4 : (size_t)(next - c));
    }
    return buffer_finish(&copy, arena);
}

struct cursor {
    const char *text;
    long line;
};

/* Moves past the next value, or past the bracket that opens it. Returns the line that it is on. */
static long pass_value(struct cursor *at)
{
    for (;;) {
        const char *start = at->text + strspn(at->text, " \t\r\n,:]}");
        const char *end =
            start + (*start == '{' || *start == '[' ? 1 : strcspn(start, " \t\r\n,]}\""));
        end = *start == '"' ? past_string(start) : end;
        long line = at->line + line_at(at->text, start) - 1;
        *at = (struct cursor){end, line + line_at(start, end) - 1};
        if (*start != '"' || end[strspn(end, " \t\r\n")] != ':')
            return line;
    }
}

static void add_places(struct json_document *document, const cJSON *item, struct cursor *at)
{
    struct json_place place = {item, pass_value(at)};
    LIST_APPEND(&document->places, place);
    for (const cJSON *child = item->child; child; child = child->next)
        add_places(document, child, at);
}

static int by_address(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct json_place *)left)->item;
    uintptr_t b = (uintptr_t)((const struct json_place *)right)->item;
    return (a > b) - (a < b);
}

/* cJSON keeps no positions, but it keeps order: the nth value of the tree is the nth in the text.
 */
static void find_places(struct json_document *document)
{
    add_places(document, document->root, &(struct cursor){document->text, 1});
    qsort(document->places.items, document->places.count, sizeof(struct json_place), by_address);
}

long json_line(const struct json_document *document, const cJSON *item)
{
    struct json_place sought = {item};
    const struct json_place *place =
        bsearch(&sought, document->places.items, document->places.count, sizeof sought, by_address);
    return place ? place->line : 0;
}

static const cJSON *find_repeated_key(const cJSON *node)
{
    struct index seen = {0};
    struct key key = {0};
    const cJSON *repeated = NULL;
    size_t position = 0;
    for (const cJSON *child = node->child; child && !repeated; child = child->next, position++) {
        if (child->string) {
            key_reset(&key);
            key_add_text(&key, child->string);
        }
        bool is_repeat = child->string && index_intern(&seen, &key, position) != position;
        repeated = is_repeat ? child : find_repeated_key(child);
    }
    key_free(&key);
    index_free(&seen);
    return repeated;
}

static const char *find_nul_escape(const char *text)
{
    for (const char *c = text; (c = strchr(c, '\\')) && c[1]; c += 2)
        if (strncmp(c, "\\u0000", 6) == 0)
            return c;
    return NULL;
}

/* Before any memory is spent on it. Each value follows a comma or an opening bracket. */
static bool check_size(const char *file, const char *text, struct error *err)
{
    long depth = 0;
    long values = 0;
    for (const char *c = text; (c = strpbrk(c, "\"[]{},"));
         c = *c == '"' ? past_string(c) : c + 1) {
        bool opens = *c == '[' || *c == '{';
        depth += opens - (*c == ']' || *c == '}');
        values += opens || *c == ',';
        if (depth > MAX_NESTING)
            return error_at(err, file, line_at(text, c), "%s", bound_on_nesting().text);
    }
    return values <= MAX_JSON_VALUES ||
           error_at(err, file, 0, "%s", bound_on_count("values", MAX_JSON_VALUES).text);
}

/* The likeliest reason for a parse that stopped at `place`. */
static const char *diagnose(const char *text, const char *place)
{
    const char *from = place > text ? place - 1 : place;
    const char *before = from;
    while (before > text && strchr(" \t\n]}", *before))
        before--;
    if (*before == ',' && (strchr("]}", *from) || (*place && strchr("]}", *place))))
        return "remove the comma before the closing bracket";
    if (*from == '/' || *place == '/' || *from == '#' || *place == '#')
        return "JSON has no comments";
    if (!place[strspn(place, " \t\n")])
        return "the text ends too early; check that every bracket and quote is closed";
    return "check the commas, brackets and straight double quotes here";
}

static bool report_syntax(const struct json_document *document, const char *place,
                          struct error *err)
{
    const char *line_start = place;
    while (line_start > document->text && line_start[-1] != '\n')
        line_start--;
    return error_at(err, document->file, line_at(document->text, place),
                    "not valid JSON at column %td: %s", place - line_start + 1,
                    diagnose(document->text, place));
}

bool json_open(struct json_document *document, const char *file, const char *text,
               struct error *err)
{
    const char *end = text;
    *document = (struct json_document){file, text};
    if (!check_size(file, text, err))
        return false;
    document->root = cJSON_ParseWithOpts(text, &end, true);
    if (!text[strspn(text, " \t\n")])
        return error_at(err, file, 0, "is empty");
    if (!document->root)
        return report_syntax(document, end, err);
    if (!cJSON_IsObject(document->root))
        return error_at(err, file, 1, "should hold one JSON object, in { }");
    const char *nul = find_nul_escape(text);
    if (nul)
        return error_at(err, file, line_at(text, nul), "text may not hold \\u0000");
    find_places(document);
    const cJSON *repeated = find_repeated_key(document->root);
    if (repeated)
        return error_at(err, file, json_line(document, repeated),
                        "'%.60s' is given twice; keep one", repeated->string);
    return true;
}

void json_close(struct json_document *document)
{
    cJSON_Delete(document->root);
    free(document->places.items);
    *document = (struct json_document){document->file, document->text};
}

const cJSON *json_member(const cJSON *object, const char *name)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(member) ? NULL : member;
}

const char *json_text_or(const cJSON *object, const char *name, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text ? text : otherwise;
}
