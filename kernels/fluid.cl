/* The sequential solver: one work-item walks the whole list of passes. */
/* Checked with: FLAT_AXIS=-1,1 SOLIDS=0,1 PERIODIC=1 BY_ROWS=0,1 */
#include "operators.cl"

/* Rows are added up in batches, which keeps rounding small in long sums. */
enum { BATCH = 64 };

#define PASS_FUNCTION(name, run, sums, peaks, kit)                               \
    NOT_INLINE void name##_pass(const task *shared, tally *total)                \
    {                                                                            \
        const task t = *shared;                                                  \
        const int rows = t.pass.extent[COLUMN_AXIS] * t.pass.extent[LAYER_AXIS]; \
        for (int first = 0; first < rows; first += BATCH) {                      \
            const tally part = name##_rows(&t, first, BATCH);                    \
            merge(total, &part, sums, peaks);                                    \
        }                                                                        \
    }
OPERATORS(PASS_FUNCTION)

#define PASS_CASE(name, run, sums, peaks, kit) \
    case OP_##name:                            \
        name##_pass(&t, &total);               \
        break;

#define BIND_SLOT(argument, member) t.f.member = slots[entry->slot[ROLE_##argument]];

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SLOTS(X) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d) EIGHT(X, e) EIGHT(X, f)
#define SLOT_PARAMETER(name) , global void *slot_##name
#define SLOT_VALUE(name) slot_##name,

/* It stops after visiting `budget` cells, so that it cannot hold a GPU for long. */
kernel void fluid(world w, global const listed_pass *list, int count, long budget,
                  global control *state SLOTS(SLOT_PARAMETER))
{
    global void *const slots[2 + SLOT_COUNT] = {0, state, SLOTS(SLOT_VALUE)};
    task t;
    t.world = w;
    for (int next = 0; next < count;) {
        global const listed_pass *entry = list + next++;
        t.pass = entry->pass;
        if (t.pass.op == OP_jump) {
            const int needs = t.pass.with.jump.needs;
            next = (state->state & needs) == needs ? t.pass.with.jump.to : next;
            continue;
        }
        budget -= (long)t.pass.extent[0] * t.pass.extent[1] * t.pass.extent[2];
        if (budget < 0) {
            give_up(state, OVER_BUDGET);
            return;
        }
        ROLES(BIND_SLOT)
        tally total = EMPTY_TALLY;
        switch (t.pass.op) {
            OPERATORS(PASS_CASE)
        }
        if (entry->totals)
            conclude(&t, &total);
    }
}
