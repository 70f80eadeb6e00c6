#include "base/io/bounds.h"

#include "base/text/number.h"

enum { MAX_NOTES = 1000 };

struct label bound_on_count(const char *things, size_t max)
{
    return label_printf("has more %s than the limit of %s", things,
                        number_grouped((double)max, 0).text);
}

struct label bound_on_size(const char *subject, uint64_t max_bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && max_bytes % KIB == 0; unit++)
        max_bytes /= KIB;
    return label_printf("%s%sis larger than the limit of %s %s", subject, subject[0] ? " " : "",
                        number_grouped((double)max_bytes, 0).text, units[unit]);
}

struct label bound_on_nesting(void)
{
    return bound_on_count("levels of nesting", MAX_NESTING);
}

struct label bound_on_expansion(void)
{
    return label_printf("unpacks to more than the limit of %d times its size", MAX_EXPANSION);
}

bool bound_allows_expansion(uint64_t packed_bytes, uint64_t unpacked_bytes)
{
    return unpacked_bytes <= FREELY_EXPANDED_BYTES ||
           unpacked_bytes / MAX_EXPANSION <= packed_bytes;
}

void notes_add_capped(struct lines *notes, const char *format, ...)
{
    if (notes->count == MAX_NOTES)
        lines_add(notes, "there are more notes on rows than these, which are not listed");
    if (notes->count > MAX_NOTES)
        return;
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&notes->arena, format, args);
    va_end(args);
    LIST_APPEND(notes, text);
}
