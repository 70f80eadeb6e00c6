#include "base/io/xml.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"

struct feeder {
    struct byte_sink sink;
    XML_Parser parser;
    struct xml_reader *reader;
    struct buffer text;
    const char *file;
    const char *member;
    int depth;
    size_t quiet_bytes; /* since the last tag */
};

/* Expat keeps every name that it meets, and gives its allocator no context. */
static _Thread_local size_t parser_bytes;

static void *parser_realloc(void *bytes, size_t size)
{
    return (parser_bytes += size) <= MAX_XML_PARSER_BYTES ? realloc(bytes, size) : NULL;
}

static void *parser_malloc(size_t size)
{
    return parser_realloc(NULL, size);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (text_equal(without_prefix(attributes[0]), name))
            return attributes[1];
    return "";
}

static void after_tag(struct feeder *feeder)
{
    feeder->text.length = feeder->quiet_bytes = 0;
    buffer_add(&feeder->text, "", 0);
    if (feeder->reader->fault.text[0])
        XML_StopParser(feeder->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct feeder *feeder = context;
    feeder->reader->on_start(feeder->reader, without_prefix(name), attributes);
    if (++feeder->depth > MAX_NESTING)
        feeder->reader->fault = bound_on_nesting();
    after_tag(feeder);
}

static void on_end(void *context, const char *name)
{
    struct feeder *feeder = context;
    feeder->depth--;
    if (feeder->reader->on_end && !feeder->reader->fault.text[0])
        feeder->reader->on_end(feeder->reader, without_prefix(name), buffer_text(&feeder->text));
    after_tag(feeder);
}

static void on_text(void *context, const char *text, int length)
{
    buffer_add(&((struct feeder *)context)->text, text, (size_t)length);
}

/* Its entities could expand without end. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    struct feeder *feeder = context;
    (void)name, (void)system, (void)public, (void)has_subset;
    feeder->reader->fault = label_printf("has a DOCTYPE, which no workbook has");
    after_tag(feeder);
}

static bool parse(struct feeder *feeder, const char *bytes, size_t length, struct error *err)
{
    if ((feeder->quiet_bytes += length) > MAX_RUN_BYTES)
        return error_at(err, feeder->file, 0, "%s",
                        bound_on_size("a tag or a text", MAX_RUN_BYTES).text);
    if (XML_Parse(feeder->parser, bytes, (int)length, length == 0) == XML_STATUS_OK)
        return true;
    if (parser_bytes > MAX_XML_PARSER_BYTES)
        feeder->reader->fault = bound_on_size("the list of its XML names", MAX_XML_PARSER_BYTES);
    if (feeder->reader->fault.text[0])
        return error_at(err, feeder->file, 0, "%s", feeder->reader->fault.text);
    return error_at(err, feeder->file, 0, "the workbook is damaged: %.80s: %s", feeder->member,
                    XML_ErrorString(XML_GetErrorCode(feeder->parser)));
}

static bool take(struct byte_sink *sink, const char *bytes, size_t length, struct error *err)
{
    return parse((struct feeder *)sink, bytes, length, err);
}

bool xml_read(const struct archive *archive, const char *member, struct xml_reader *reader,
              struct error *err)
{
    static const XML_Memory_Handling_Suite memory = {parser_malloc, parser_realloc, free};
    if ((reader->read_bytes += archive_size(archive, member)) > MAX_XML_BYTES)
        return error_at(err, archive->name, 0, "%s", bound_on_size("its XML", MAX_XML_BYTES).text);
    parser_bytes = 0;
    struct feeder feeder = {
        {take}, XML_ParserCreate_MM(NULL, &memory, NULL), reader, {0}, archive->name, member};
    if (!feeder.parser)
        return error_at(err, archive->name, 0, "cannot start the XML reader");
    XML_SetUserData(feeder.parser, &feeder);
    XML_SetElementHandler(feeder.parser, on_start, on_end);
    XML_SetCharacterDataHandler(feeder.parser, on_text);
    XML_SetStartDoctypeDeclHandler(feeder.parser, on_doctype);
    bool ok = archive_read(archive, member, &feeder.sink, err) && parse(&feeder, "", 0, err);
    XML_ParserFree(feeder.parser);
    buffer_free(&feeder.text);
    return ok;
}
