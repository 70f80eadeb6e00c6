#include "base/bounds.h"

#include "base/number.h"

enum { MOST_NOTES = 1000 };

struct label bound_on_count(const char *things, size_t most)
{
    return label_printf("has more %s than the limit of %s", things,
                        number_grouped((double)most, 0).text);
}

struct label bound_on_size(const char *subject, uint64_t most_bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && most_bytes % KIB == 0; unit++)
        most_bytes /= KIB;
    return label_printf("%s%sis larger than the limit of %s %s", subject, subject[0] ? " " : "",
                        number_grouped((double)most_bytes, 0).text, units[unit]);
}

struct label bound_on_nesting(void)
{
    return bound_on_count("levels of nesting", DEEPEST_NESTING);
}

struct label bound_on_expansion(void)
{
    return label_printf("unpacks to more than the limit of %d times its size", MOST_EXPANSION);
}

bool bound_allows_expansion(uint64_t packed_bytes, uint64_t unpacked_bytes)
{
    return unpacked_bytes <= FREELY_EXPANDED_BYTES ||
           unpacked_bytes / MOST_EXPANSION <= packed_bytes;
}

void notes_add_capped(struct lines *notes, const char *format, ...)
{
    if (notes->count == MOST_NOTES)
        lines_add(notes, "there are more notes on rows than these, which are not listed");
    if (notes->count > MOST_NOTES)
        return;
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&notes->arena, format, args);
    va_end(args);
    LIST_APPEND(notes, text);
}
