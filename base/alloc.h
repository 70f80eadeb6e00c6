/* Memory. Nothing here returns NULL: running out prints a message and aborts. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stdarg.h>

#include "base/common.h"

/* Reports that memory has run out, as when a library says so, and aborts. */
_Noreturn void alloc_fail(void);

/* The caller frees the result. */
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be so that it has room for `wanted` of them. */
void *alloc_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

/* A growing array of `struct type`. Start from {0}, and end by freeing `items`. */
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        struct type *items;                                                                        \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends to any struct with members `items`, `count` and `capacity`. */
#define LIST_APPEND(list, value)                                                                   \
    ((list)->items = alloc_grow((list)->items, &(list)->capacity, (list)->count + 1,               \
                                sizeof(__typeof__(*(list)->items))),                               \
     (list)->items[(list)->count++] = (value))

/* An arena owns many small allocations, which all end with arena_free. Start from {0}. */
struct arena {
    struct arena_block *newest;
};

void *arena_zeroed(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
char *arena_text(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
/* How much memory it holds. */
size_t arena_bytes(const struct arena *arena);
/* Ends every allocation, but keeps some memory for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
