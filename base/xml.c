#include "base/xml.h"

#include <expat.h>
#include <string.h>

#define MOST_XML_BYTES ((size_t)256 << 20)

struct feeder {
    struct byte_sink sink;
    XML_Parser parser;
    struct xml_reader *reader;
    struct buffer text;
    const char *file;
    const char *member;
};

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
    feeder->text.length = 0;
    buffer_add(&feeder->text, "", 0);
    if (feeder->reader->fault)
        XML_StopParser(feeder->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct feeder *feeder = context;
    feeder->reader->on_start(feeder->reader, without_prefix(name), attributes);
    after_tag(feeder);
}

static void on_end(void *context, const char *name)
{
    struct feeder *feeder = context;
    if (feeder->reader->on_end)
        feeder->reader->on_end(feeder->reader, without_prefix(name), buffer_text(&feeder->text));
    after_tag(feeder);
}

static void on_text(void *context, const char *text, int length)
{
    buffer_add(&((struct feeder *)context)->text, text, (size_t)length);
}

static bool parse(struct feeder *feeder, const char *bytes, size_t length, struct error *err)
{
    if (XML_Parse(feeder->parser, bytes, (int)length, length == 0) == XML_STATUS_OK)
        return true;
    if (feeder->reader->fault)
        return error_at(err, feeder->file, 0, "%s", feeder->reader->fault);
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
    struct feeder feeder = {{take}, XML_ParserCreate(NULL), reader, {0}, archive->name, member};
    if (!feeder.parser)
        return error_at(err, archive->name, 0, "cannot start the XML reader");
    XML_SetUserData(feeder.parser, &feeder);
    XML_SetElementHandler(feeder.parser, on_start, on_end);
    XML_SetCharacterDataHandler(feeder.parser, on_text);
    bool ok = archive_read(archive, member, MOST_XML_BYTES, &feeder.sink, err) &&
              parse(&feeder, "", 0, err);
    XML_ParserFree(feeder.parser);
    buffer_free(&feeder.text);
    return ok;
}
