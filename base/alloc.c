#include "base/alloc.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 4096, MAX_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t capacity;
    size_t older_bytes;
    alignas(max_align_t) char bytes[];
};

_Noreturn void alloc_fail(void)
{
    fputs("gpuplan: out of memory\n", stderr);
    abort();
}

static size_t checked_bytes(size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / 2 / size)
        alloc_fail();
    return count * size;
}

void *alloc_zeroed(size_t count, size_t size)
{
    size_t bytes = checked_bytes(count, size);
    void *items = calloc(bytes ? bytes : 1, 1);
    if (!items)
        alloc_fail();
    return items;
}

void *alloc_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    size_t grown = *capacity < 8 ? 8 : *capacity * 2;
    *capacity = grown < wanted ? wanted : grown;
    size_t bytes = checked_bytes(*capacity, size);
    items = realloc(items, bytes ? bytes : 1);
    if (!items)
        alloc_fail();
    return items;
}

size_t arena_bytes(const struct arena *arena)
{
    return arena->newest ? arena->newest->older_bytes + arena->newest->capacity : 0;
}

static struct arena_block *add_block(struct arena *arena, size_t bytes)
{
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_BLOCK_BYTES;
    if (capacity > MAX_BLOCK_BYTES)
        capacity = MAX_BLOCK_BYTES;
    if (capacity < bytes)
        capacity = bytes;
    struct arena_block *block = alloc_zeroed(1, sizeof *block + capacity);
    block->older = arena->newest;
    block->older_bytes = arena_bytes(arena);
    block->capacity = capacity;
    arena->newest = block;
    return block;
}

static char *take(struct arena *arena, size_t bytes, size_t alignment)
{
    struct arena_block *block = arena->newest;
    size_t start = block ? (block->used + alignment - 1) & ~(alignment - 1) : 0;
    if (!block || start + bytes > block->capacity) {
        block = add_block(arena, bytes);
        start = 0;
    }
    block->used = start + bytes;
    return block->bytes + start;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    return take(arena, checked_bytes(count, size), alignof(max_align_t));
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_zeroed(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    char small[256];
    va_list again;
    va_copy(again, args);
    size_t length = (size_t)int_max(0, vsnprintf(small, sizeof small, format, args));
    char *text = take(arena, length + 1, 1);
    if (length < sizeof small)
        memcpy(text, small, length);
    else
        vsnprintf(text, length + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->newest;
    if (!kept)
        return;
    arena_free(&(struct arena){kept->older});
    memset(kept->bytes, 0, kept->used);
    kept->older = NULL;
    kept->used = kept->older_bytes = 0;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
