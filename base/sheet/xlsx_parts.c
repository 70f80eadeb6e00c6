#include "base/sheet/xlsx_parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/text/phrase.h"

enum { MAX_FORMATS = 1024, MAX_STYLES = 2000000 };

struct parts_reader {
    struct xml_reader reader;
    struct workbook_parts *parts;
    struct cell_style formats[MAX_FORMATS]; /* by number format id */
    LIST_OF(cell_style) fonts;
    size_t relations;
    bool in_cell_styles;
    bool in_phonetics;
    struct buffer text;
};

void workbook_add_text(struct buffer *out, const char *text)
{
    for (const char *escape; (escape = strstr(text, "_x"));) {
        bool is_code = strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[6] == '_';
        uint32_t c = is_code ? (uint32_t)strtoul(escape + 2, NULL, 16) : 0;
        buffer_add(out, text, (size_t)(escape - text) + (is_code ? 0 : 2));
        if (c && c != '\r')
            buffer_add_code_point(out, c);
        text = escape + (is_code ? 7 : 2);
    }
    buffer_add(out, text, strlen(text));
}

static void on_workbook(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct workbook_parts *parts = ((struct parts_reader *)reader)->parts;
    if (text_equal(name, "workbookPr"))
        parts->counts_from_1904 |= strpbrk(xml_attribute(attributes, "date1904"), "1t") != NULL;
    if (!text_equal(name, "sheet"))
        return;
    /* Until the relations are read, `member` holds the relation's id. */
    struct workbook_sheet sheet = {
        arena_printf(&parts->arena, "%.200s", xml_attribute(attributes, "name")),
        arena_printf(&parts->arena, "%.200s", xml_attribute(attributes, "id")),
        text_ends_with(xml_attribute(attributes, "state"), "hidden")};
    LIST_APPEND(&parts->sheets, sheet);
    if (parts->sheets.count > MAX_SHEETS)
        reader->fault = bound_on_count("sheets", MAX_SHEETS);
}

static void on_relation(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    if (!text_equal(name, "Relationship"))
        return;
    if (++r->relations > MAX_MEMBERS)
        reader->fault = bound_on_count("parts", MAX_MEMBERS);
    const char *id = xml_attribute(attributes, "Id");
    const char *target = xml_attribute(attributes, "Target");
    const char *member = text_ends_with(xml_attribute(attributes, "Type"), "/worksheet")
                             ? arena_printf(&r->parts->arena, "%s%.1000s",
                                            *target == '/' ? "" : "xl/", target + (*target == '/'))
                             : "";
    for (size_t i = 0; i < r->parts->sheets.count; i++)
        if (text_equal(r->parts->sheets.items[i].member, id))
            r->parts->sheets.items[i].member = member;
}

/* Literal text in a format names a currency if it is a sign or three capitals. */
static void note_currency(struct cell_style *style, const char *literal, size_t length)
{
    struct label label = label_printf("%.*s", (int)length, literal);
    const char *text = text_trim(label.text);
    bool is_code = strlen(text) == 3 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3;
    bool is_sign = strchr(text, '$') || (text[0] & 0x80) ||
                   phrase_text_is(text, "kr|z\u0142|k\u010D|ft|fr|rs|r|lei");
    if (!style->currency[0] && (is_code || is_sign))
        text_copy(style->currency, sizeof style->currency, text);
}

/* "[$kr-41D]" is a currency's sign and its locale, which says whose dollar or krona it is. */
static void note_locale_currency(struct cell_style *style, const char *sign)
{
    static const struct {
        const char *code;
        const char *formats;
    } known[] = {{"CAD", "$ 1009|$ c0c|$ en ca|$ fr ca"},
                 {"AUD", "$ c09|$ en au"},
                 {"NZD", "$ 1409|$ en nz"},
                 {"SGD", "$ 1004|$ 4809|$ en sg"},
                 {"MXN", "$ 80 a|$ es mx"},
                 {"SEK", "kr 41 d|kr sv se"},
                 {"NOK", "kr 414|kr nb no"},
                 {"DKK", "kr 406|kr da dk"}};
    struct label format = label_printf("%.*s", (int)strcspn(sign, "]"), sign);
    text_copy(style->currency, sizeof style->currency,
              label_printf("%.*s", (int)strcspn(sign, "-]"), sign).text);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (phrase_text_is(format.text, known[i].formats))
            text_copy(style->currency, sizeof style->currency, known[i].code);
}

static struct cell_style style_of(const char *code)
{
    struct cell_style style = {0};
    for (const char *c = code, *next; *c && *c != ';'; c = next) {
        next = c;
        text_next(&next);
        if (*c == '"' || *c == '[') {
            size_t length = strcspn(next, *c == '"' ? "\"" : "]");
            if (*c == '"')
                note_currency(&style, next, length);
            else if (*next == '$' && next[1] != '-')
                note_locale_currency(&style, next + 1);
            next += length + (next[length] != '\0');
        } else if (strchr("\\_*", *c) && *next) {
            const char *escaped = next;
            text_next(&next);
            note_currency(&style, escaped, *c == '\\' ? (size_t)(next - escaped) : 0);
        } else {
            note_currency(&style, c, (size_t)(next - c));
            style.is_percent |= *c == '%';
            style.is_date |= strchr("dDyY", *c) != NULL;
        }
    }
    return style;
}

static void on_style(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    size_t id = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    id = id < MAX_FORMATS ? id : 0;
    r->in_cell_styles |= text_equal(name, "cellXfs");
    if (text_equal(name, "numFmt") && id && !r->in_cell_styles)
        r->formats[id] = style_of(xml_attribute(attributes, "formatCode"));
    if (text_equal(name, "font") && r->fonts.count < MAX_STYLES)
        LIST_APPEND(&r->fonts, (struct cell_style){0});
    if (text_equal(name, "strike") && r->fonts.count)
        r->fonts.items[r->fonts.count - 1].is_struck =
            !strpbrk(xml_attribute(attributes, "val"), "0f");
    if (!text_equal(name, "xf") || !r->in_cell_styles || r->parts->styles.count == MAX_STYLES)
        return;
    size_t font = strtoul(xml_attribute(attributes, "fontId"), NULL, 10);
    struct cell_style style = r->formats[id];
    style.is_struck = font < r->fonts.count && r->fonts.items[font].is_struck;
    LIST_APPEND(&r->parts->styles, style);
}

static void on_string_start(struct xml_reader *reader, const char *name,
                            const char *const *attributes)
{
    (void)attributes;
    ((struct parts_reader *)reader)->in_phonetics |= text_equal(name, "rPh");
}

static void on_string_end(struct xml_reader *reader, const char *name, const char *text)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    r->in_phonetics &= !text_equal(name, "rPh");
    if (text_equal(name, "t") && !r->in_phonetics)
        workbook_add_text(&r->text, text);
    if (r->text.length > MAX_RUN_BYTES)
        reader->fault = bound_on_size("a text", MAX_RUN_BYTES);
    if (!text_equal(name, "si"))
        return;
    lines_add(&r->parts->strings, "%.*s", (int)r->text.length, buffer_text(&r->text));
    r->text.length = 0;
    if (r->parts->strings.count > MAX_SHARED_TEXTS)
        reader->fault = bound_on_count("texts", MAX_SHARED_TEXTS);
}

bool workbook_parts_read(struct workbook_parts *parts, const struct archive *archive,
                         struct error *err)
{
    static const struct {
        const char *member;
        bool is_optional;
        struct xml_reader reader;
    } steps[] = {
        {"xl/workbook.xml", false, {.on_start = on_workbook}},
        {"xl/_rels/workbook.xml.rels", false, {.on_start = on_relation}},
        {"xl/styles.xml", true, {.on_start = on_style}},
        {"xl/sharedStrings.xml", true, {.on_start = on_string_start, .on_end = on_string_end}},
    };
    struct parts_reader r = {.parts = parts};
    for (int id = 0; id <= 58; id++) /* the formats that are built in (ECMA-376, 18.8.30) */
        r.formats[id] = (struct cell_style){.is_date = (id >= 14 && id <= 17) || id == 22 ||
                                                       (id >= 27 && id <= 31) || id >= 50,
                                            .is_percent = id == 9 || id == 10};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        r.reader = steps[i].reader;
        ok = (steps[i].is_optional && !archive_has(archive, steps[i].member)) ||
             xml_read(archive, steps[i].member, &r.reader, err);
    }
    buffer_free(&r.text);
    free(r.fonts.items);
    return ok;
}

void workbook_parts_free(struct workbook_parts *parts)
{
    free(parts->sheets.items);
    free(parts->styles.items);
    lines_free(&parts->strings);
    arena_free(&parts->arena);
}
