#include "planner/mip/program.h"

#include <stdlib.h>

void program_start(struct program *program)
{
    *program = (struct program){0};
    program_family(program, ROOT_GROUP);
    program->groups.items[ROOT_GROUP].is_open = true;
    program_row(program, ROOT_GROUP, ROW_AT_MOST, 0);
}

void program_free(struct program *program)
{
    free(program->groups.items);
    free(program->rows.items);
    free(program->columns.items);
    free(program->entries.items);
}

void program_open(struct program *program, int group)
{
    for (; group != ROOT_GROUP; group = program->groups.items[group].parent)
        program->groups.items[group].is_open = true;
}

int program_family(struct program *program, int parent)
{
    int group = (int)program->groups.count;
    LIST_APPEND(&program->groups, ((struct program_group){parent, group}));
    return group;
}

int program_group(struct program *program, int parent)
{
    int group = program_family(program, parent);
    program->groups.items[group].family = program->groups.items[parent].family;
    return group;
}

int program_row(struct program *program, int group, enum row_kind kind, double limit)
{
    LIST_APPEND(&program->rows, ((struct program_row){group, kind, limit}));
    return (int)program->rows.count - 1;
}

int program_column(struct program *program, int group, enum value_kind kind, double max)
{
    LIST_APPEND(&program->columns,
                ((struct program_column){group, kind, max, .first_entry = program->entries.count}));
    return (int)program->columns.count - 1;
}

void program_put(struct program *program, int row, double coefficient)
{
    if (row != NO_ROW && coefficient != 0)
        LIST_APPEND(&program->entries, ((struct program_entry){row, coefficient}));
}

void program_charge(struct program *program, double cost)
{
    program->columns.items[program->columns.count - 1].cost += cost;
}

void program_stake(struct program *program, double stake)
{
    program->columns.items[program->columns.count - 1].stake += stake;
}

const struct program_entry *program_entries(const struct program *program, size_t column)
{
    return program->entries.items + program->columns.items[column].first_entry;
}

const struct program_entry *program_entries_end(const struct program *program, size_t column)
{
    return column + 1 < program->columns.count ? program_entries(program, column + 1)
                                               : program->entries.items + program->entries.count;
}
