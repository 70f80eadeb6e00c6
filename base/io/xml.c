#include "base/io/xml.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"

struct xml_stream {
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

static void after_tag(struct xml_stream *xml_stream)
{
    xml_stream->text.length = xml_stream->quiet_bytes = 0;
    buffer_add(&xml_stream->text, "", 0);
    if (xml_stream->reader->fault.text[0])
        XML_StopParser(xml_stream->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct xml_stream *xml_stream = context;
    xml_stream->reader->on_start(xml_stream->reader, without_prefix(name), attributes);
    if (++xml_stream->depth > MAX_NESTING)
        xml_stream->reader->fault = bound_on_nesting();
    after_tag(xml_stream);
}

static void on_end(void *context, const char *name)
{
    struct xml_stream *xml_stream = context;
    xml_stream->depth--;
    if (xml_stream->reader->on_end && !xml_stream->reader->fault.text[0])
        xml_stream->reader->on_end(xml_stream->reader, without_prefix(name),
                                   buffer_text(&xml_stream->text));
    after_tag(xml_stream);
}

static void on_text(void *context, const char *text, int length)
{
    buffer_add(&((struct xml_stream *)context)->text, text, (size_t)length);
}

/* Its entities could expand without end. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    struct xml_stream *xml_stream = context;
    (void)name, (void)system, (void)public, (void)has_subset;
    xml_stream->reader->fault = label_printf("has a DOCTYPE, which no workbook has");
    after_tag(xml_stream);
}

static bool parse(struct xml_stream *xml_stream, const char *bytes, size_t length,
                  struct error *err)
{
    if ((xml_stream->quiet_bytes += length) > MAX_RUN_BYTES)
        return error_at(err, xml_stream->file, 0, "%s",
                        bound_on_size("a tag or a text", MAX_RUN_BYTES).text);
    if (XML_Parse(xml_stream->parser, bytes, (int)length, length == 0) == XML_STATUS_OK)
        return true;
    if (parser_bytes > MAX_XML_PARSER_BYTES)
        xml_stream->reader->fault =
            bound_on_size("the list of its XML names", MAX_XML_PARSER_BYTES);
    if (xml_stream->reader->fault.text[0])
        return error_at(err, xml_stream->file, 0, "%s", xml_stream->reader->fault.text);
    return error_at(err, xml_stream->file, 0, "the workbook is damaged: %.80s: %s",
                    xml_stream->member, XML_ErrorString(XML_GetErrorCode(xml_stream->parser)));
}

static bool take(struct byte_sink *sink, const char *bytes, size_t length, struct error *err)
{
    return parse((struct xml_stream *)sink, bytes, length, err);
}

bool xml_read(const struct archive *archive, const char *member, struct xml_reader *reader,
              struct error *err)
{
    static const XML_Memory_Handling_Suite memory = {parser_malloc, parser_realloc, free};
    if ((reader->read_bytes += archive_size(archive, member)) > MAX_XML_BYTES)
        return error_at(err, archive->name, 0, "%s", bound_on_size("its XML", MAX_XML_BYTES).text);
    parser_bytes = 0;
    struct xml_stream xml_stream = {
        {take}, XML_ParserCreate_MM(NULL, &memory, NULL), reader, {0}, archive->name, member};
    if (!xml_stream.parser)
        return error_at(err, archive->name, 0, "cannot start the XML reader");
    XML_SetUserData(xml_stream.parser, &xml_stream);
    XML_SetElementHandler(xml_stream.parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml_stream.parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml_stream.parser, on_doctype);
    bool ok =
        archive_read(archive, member, &xml_stream.sink, err) && parse(&xml_stream, "", 0, err);
    XML_ParserFree(xml_stream.parser);
    buffer_free(&xml_stream.text);
    return ok;
}
