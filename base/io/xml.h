/* The XML members of an archive, as events. Names lose their prefixes. The only user of expat. */
#ifndef BASE_IO_XML_H
#define BASE_IO_XML_H

#include "base/io/archive.h"

/* The handlers for the events. Make it the first member of a struct that holds your state. */
struct xml_reader {
    void (*on_start)(struct xml_reader *reader, const char *name, const char *const *attributes);
    /* `text` is what came since the last tag. May be NULL. */
    void (*on_end)(struct xml_reader *reader, const char *name, const char *text);
    struct label fault; /* a handler sets it to stop the reading */
    size_t read_bytes;  /* of every member that it has been given */
};

bool xml_read(const struct archive *archive, const char *member, struct xml_reader *reader,
              struct error *err);
/* "" if there is none. */
const char *xml_attribute(const char *const *attributes, const char *name);

#endif
