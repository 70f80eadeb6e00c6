/* Approved plans, as rows of the store. Changes lie between store_begin and store_end. */
#ifndef DB_APPROVALS_H
#define DB_APPROVALS_H

#include "db/store.h"

struct stored_approval {
    const char *name;
    struct date approved_on;
    const char *title; /* these three repeat the document, for lists */
    const char *option;
    int64_t total_cents;  /* in dollars, with tax and contingency */
    int revision;         /* no two in one store share one */
    const char *document; /* JSON; empty in a list of all */
    int document_bytes;   /* as read, even in a list */
};

/* Start from {0}, and end with stored_approvals_free. */
struct stored_approvals {
    struct stored_approval *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

/* Adds the one with this name, if there is one; or with NULL every one, by name. */
bool store_read_approvals(struct store *store, const char *name, struct stored_approvals *out,
                          struct error *err);
void stored_approvals_free(struct stored_approvals *approvals);
/* The name must be free. */
bool store_add_approval(struct store *store, const struct stored_approval *approval,
                        struct error *err);
bool store_remove_approval(struct store *store, const char *name, struct error *err);

#endif
