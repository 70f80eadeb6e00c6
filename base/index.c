#include "base/index.h"

#include <stdlib.h>
#include <string.h>

struct index_slot {
    const char *key; /* NULL in an empty slot */
    size_t length;
    uint64_t hash;
    size_t position;
};

static void key_add(struct key *key, const char *bytes, size_t length)
{
    key->bytes = alloc_grow(key->bytes, &key->capacity, key->length + length, 1);
    memcpy(key->bytes + key->length, bytes, length);
    key->length += length;
}

void key_reset(struct key *key)
{
    key->length = 0;
}

void key_add_text(struct key *key, const char *text)
{
    key_add(key, text, strlen(text) + 1);
}

void key_add_number(struct key *key, double number)
{
    key_add(key, (const char *)&number, sizeof number);
}

void key_free(struct key *key)
{
    free(key->bytes);
    *key = (struct key){0};
}

uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 1099511628211ULL;
    return hash;
}

/* The slot that holds this key, or the empty one where it would go. */
static struct index_slot *probe(const struct index *index, const struct index_slot *wanted)
{
    for (size_t i = wanted->hash;; i++) {
        struct index_slot *slot = &index->slots[i & (index->capacity - 1)];
        if (!slot->key || (slot->hash == wanted->hash && slot->length == wanted->length &&
                           memcmp(slot->key, wanted->key, wanted->length) == 0))
            return slot;
    }
}

static uint64_t stir(uint64_t hash)
{
    hash *= 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 32;
}

/* Eight bytes at a time. Unlike hash_bytes, it is never stored. Whole numbers differ only in their
 * high bits, and it takes the last stir to bring those down to the bits that choose a slot. */
static uint64_t hash_key(const char *bytes, size_t length)
{
    uint64_t hash = HASH_SEED;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = stir(hash ^ word);
    }
    return stir(done < length ? hash_bytes(hash, bytes + done, length - done) : hash);
}

static struct index_slot slot_for(const char *bytes, size_t length, size_t position)
{
    return (struct index_slot){bytes, length, hash_key(bytes, length), position};
}

static void grow(struct index *index)
{
    struct index_slot *old = index->slots;
    size_t old_capacity = index->capacity;
    index->capacity = old_capacity ? old_capacity * 2 : 64;
    index->slots = alloc_zeroed(index->capacity, sizeof *index->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *probe(index, &old[i]) = old[i];
    free(old);
}

static size_t intern(struct index *index, struct index_slot wanted)
{
    if (index->count * 2 >= index->capacity)
        grow(index);
    struct index_slot *slot = probe(index, &wanted);
    if (!slot->key) {
        *slot = wanted;
        slot->key = arena_text(&index->keys, wanted.key, wanted.length);
        index->count++;
    }
    return slot->position;
}

size_t index_intern(struct index *index, const struct key *key, size_t position)
{
    return intern(index, slot_for(key->bytes, key->length, position));
}

bool index_add_text(struct index *index, const char *text)
{
    size_t next = index->count;
    return intern(index, slot_for(text, strlen(text) + 1, next)) == next;
}

bool index_add_number(struct index *index, uint64_t number)
{
    size_t next = index->count;
    return intern(index, slot_for((const char *)&number, sizeof number, next)) == next;
}

bool index_has_number(const struct index *index, uint64_t number)
{
    struct index_slot wanted = slot_for((const char *)&number, sizeof number, INDEX_ABSENT);
    return index->count && probe(index, &wanted)->key;
}

size_t index_find(const struct index *index, const struct key *key)
{
    struct index_slot wanted = slot_for(key->bytes, key->length, INDEX_ABSENT);
    const struct index_slot *slot = index->count ? probe(index, &wanted) : &wanted;
    return slot->key ? slot->position : INDEX_ABSENT;
}

void index_free(struct index *index)
{
    free(index->slots);
    arena_free(&index->keys);
    *index = (struct index){0};
}
