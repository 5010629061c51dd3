#include "solver/coupled/restart.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/files/checkpoint.h"
#include "solver/instruments/timings.h"
#include "solver/output/changed_settings.h"

enum { ARRAY_STATE, ARRAY_ITERATES, ARRAY_DIFFERENCES };
enum { FLOW_COLUMN_COUNT = 4, ITERATE_COUNT = 5, MAX_BLOCK_COUNT = 2 * DEEPEST_ACCELERATION };

#define CONTROL(name) #name, offsetof(Iteration, name)
static const struct {
    const char *name;
    size_t offset;
    bool is_integer; // int64_t, or else double
} CONTROLS[] = {{CONTROL(change), false},
                {CONTROL(least_change), false},
                {CONTROL(least_residual), false},
                {CONTROL(caution), false},
                {CONTROL(matrix_relaxation), false},
                {CONTROL(least_step), true},
                {CONTROL(matrix_step), true},
                {CONTROL(setbacks), true},
                {CONTROL(stall_count), true},
                {CONTROL(krylov_iterations), true},
                {CONTROL(steps_within_tolerance), true}};

// Arrays of [cells][Iteration.width] that lie side by side in the rows of one dataset.
typedef struct {
    int count;
    size_t value_size;
    void *arrays[MAX_BLOCK_COUNT];
} ColumnBlocks;

static ColumnBlocks list_blocks(const Iteration *iteration, int array) {
    const Anderson *anderson = &iteration->anderson;
    if (array == ARRAY_ITERATES)
        return (ColumnBlocks){ITERATE_COUNT,
                              sizeof(double),
                              {iteration->start, iteration->good, iteration->matrix_state,
                               anderson->change, anderson->result}};
    ColumnBlocks blocks = {.value_size = sizeof(float)};
    for (size_t index = 0; index < (size_t)anderson->depth; index++) {
        blocks.arrays[blocks.count++] = anderson->changes + index * anderson->length;
        blocks.arrays[blocks.count++] = anderson->results + index * anderson->length;
    }
    return blocks;
}

static void copy_blocks(const Iteration *iteration, const ColumnBlocks *blocks, char *rows,
                        bool into_rows) {
    size_t size = (size_t)iteration->width * blocks->value_size;
    for (size_t cell = 0; cell < (size_t)iteration->solver->volumes.cells; cell++) {
        for (int block = 0; block < blocks->count; block++, rows += size) {
            char *values = (char *)blocks->arrays[block] + cell * size;
            memcpy(into_rows ? rows : values, into_rows ? values : rows, size);
        }
    }
}

static int count_state_columns(const Solver *solver) {
    return FLOW_COLUMN_COUNT + solver->steady->model->equations;
}

static void copy_state(const Solver *solver, double *rows, bool into_rows) {
    for (ptrdiff_t cell = 0; cell < solver->volumes.cells; cell++) {
        for (int quantity = 0; quantity < quantity_count(solver->steady); quantity++) {
            if (quantity == EDDY_VISCOSITY)
                continue;
            int width = quantity_width(quantity);
            double *values = solver->variables[quantity].values + cell * width;
            memcpy(into_rows ? rows : values, into_rows ? values : rows,
                   (size_t)width * sizeof *rows);
            rows += width;
        }
    }
}

static Checkpoint describe_checkpoint(const Solver *solver, const Ordering *cells) {
    Checkpoint checkpoint = {
        .cells = cells,
        .mesh_hash = solver->mesh_hash,
        .is_incompressible = true,
        .arrays = {[ARRAY_STATE] = {.name = "state",
                                    .columns = "velocity_x velocity_y velocity_z pressure"},
                   [ARRAY_ITERATES] = {.name = "iterates",
                                       .columns = "current best matrix change result",
                                       .is_optional = true},
                   [ARRAY_DIFFERENCES] = {.name = "differences",
                                          .columns = "change result ...",
                                          .type = CELL_FLOAT32,
                                          .is_optional = true}}};
    for (int equation = 0; equation < solver->steady->model->equations; equation++)
        cell_array_add_column(&checkpoint.arrays[ARRAY_STATE],
                              solver->steady->model->fields[equation], "");
    return checkpoint;
}

static json_t *export_numbers(size_t count, const double *values) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(list,
                              isfinite(values[index]) ? json_real(values[index]) : json_null());
    return list;
}

static void import_numbers(const json_t *list, size_t count, double *values) {
    for (size_t index = 0; index < count; index++)
        values[index] = json_number_value(json_array_get(list, index));
}

static json_t *export_controls(const Iteration *iteration) {
    const Anderson *anderson = &iteration->anderson;
    json_t *products = json_array();
    for (int row = 0; row < anderson->depth; row++)
        json_array_append_new(products,
                              export_numbers((size_t)anderson->depth, anderson->products[row]));
    json_t *controls = json_pack(
        "{sb si so so}", "matrix_has_newton_terms", iteration->matrix_has_newton_terms,
        "acceleration_count", anderson->count, "acceleration_products", products,
        "turbulence_residuals", export_numbers(MOST_EQUATIONS, iteration->residuals.turbulent));
    for (size_t index = 0; index < COUNT_OF(CONTROLS); index++) {
        const void *field = (const char *)iteration + CONTROLS[index].offset;
        if (CONTROLS[index].is_integer)
            set_count(controls, CONTROLS[index].name, *(const int64_t *)field);
        else
            set_real(controls, CONTROLS[index].name, *(const double *)field);
    }
    return controls;
}

static void import_controls(Iteration *iteration, const json_t *controls) {
    Anderson *anderson = &iteration->anderson;
    for (size_t index = 0; index < COUNT_OF(CONTROLS); index++) {
        void *field = (char *)iteration + CONTROLS[index].offset;
        const json_t *value = json_object_get(controls, CONTROLS[index].name);
        if (CONTROLS[index].is_integer)
            *(int64_t *)field = json_integer_value(value);
        else
            *(double *)field = json_number_value(value);
    }
    iteration->matrix_has_newton_terms =
        json_is_true(json_object_get(controls, "matrix_has_newton_terms"));
    anderson->count = (int)json_integer_value(json_object_get(controls, "acceleration_count"));
    for (size_t row = 0; row < (size_t)anderson->depth; row++)
        import_numbers(json_array_get(json_object_get(controls, "acceleration_products"), row),
                       (size_t)anderson->depth, anderson->products[row]);
    import_numbers(json_object_get(controls, "turbulence_residuals"), MOST_EQUATIONS,
                   iteration->residuals.turbulent);
}

static Ordering order_cells(const Solver *solver) {
    return ordering_of_cells(solver->comm, &solver->volumes.domain.mesh, solver->volumes.cells);
}

bool restart_save(const Iteration *iteration, const char *directory, Error *error) {
    const Solver *solver = iteration->solver;
    size_t cell_count = (size_t)solver->volumes.cells;
    Ordering cells = order_cells(solver);
    Checkpoint checkpoint = describe_checkpoint(solver, &cells);
    checkpoint.numbers.step = iteration->steps;
    checkpoint.settings = case_deciding_settings(solver->settings);
    checkpoint.solver_state = export_controls(iteration);
    CellArray *state = &checkpoint.arrays[ARRAY_STATE];
    state->width = count_state_columns(solver);
    state->values = NEW(double, cell_count *(size_t)state->width);
    copy_state(solver, state->values, true);
    for (int index = ARRAY_ITERATES; index < CHECKPOINT_ARRAYS; index++) {
        ColumnBlocks blocks = list_blocks(iteration, index);
        if (blocks.count == 0 || iteration_has_converged(iteration))
            continue;
        CellArray *array = &checkpoint.arrays[index];
        array->width = blocks.count * iteration->width;
        array->values = allocate_unset(cell_count * (size_t)array->width, blocks.value_size);
        copy_blocks(iteration, &blocks, array->values, true);
    }
    bool written = checkpoint_write(&checkpoint, directory, error);
    checkpoint_release(&checkpoint);
    ordering_free(&cells);
    return written;
}

// Another model's variables would be taken for this one's.
static bool check_same_model(const Solver *solver, const Checkpoint *checkpoint,
                             const json_t *changed, const char *path, Error *error) {
    const char *model = json_string_value(json_object_get(changed, "coupled.turbulence"));
    return (!model && checkpoint->arrays[ARRAY_STATE].width == count_state_columns(solver)) ||
           fail_at(error, path, 0,
                   "the checkpoint has coupled.turbulence = %.40s, but the case has %s",
                   model ? model : "another model", solver->steady->model->name);
}

// Returns whether the checkpoint has them all.
static bool import_iterates(const Iteration *iteration, const Checkpoint *checkpoint) {
    for (int index = ARRAY_ITERATES; index < CHECKPOINT_ARRAYS; index++) {
        ColumnBlocks blocks = list_blocks(iteration, index);
        const CellArray *array = &checkpoint->arrays[index];
        if (blocks.count == 0)
            continue;
        if (!array->values || array->width != blocks.count * iteration->width)
            return false;
        copy_blocks(iteration, &blocks, array->values, false);
    }
    return true;
}

// With other settings the controls of the earlier run do not apply, and start afresh.
static void resume_iteration(Iteration *iteration, const Checkpoint *checkpoint,
                             bool case_changed) {
    iteration->steps = iteration->least_step = checkpoint->numbers.step;
    if (!case_changed) {
        import_controls(iteration, checkpoint->solver_state);
        if (iteration->steps > 0 && import_iterates(iteration, checkpoint)) {
            iteration_restore(iteration);
            return;
        }
    }
    copy_state(iteration->solver, checkpoint->arrays[ARRAY_STATE].values, false);
    iteration_adopt_state(iteration);
}

json_t *restart_load(Iteration *iteration, const char *path, Error *error) {
    const Solver *solver = iteration->solver;
    Ordering cells = order_cells(solver);
    Checkpoint checkpoint = describe_checkpoint(solver, &cells);
    json_t *record = nullptr;
    if (checkpoint_read(&checkpoint, path, error)) {
        json_t *changed =
            list_changed_settings(solver->comm, solver->settings, checkpoint.settings);
        if (check_same_model(solver, &checkpoint, changed, path, error)) {
            resume_iteration(iteration, &checkpoint, is_case_changed(changed));
            record = json_pack("{so* sI sO}", "file", json_string(path), "step",
                               (json_int_t)iteration->steps, "changed", changed);
        }
        json_decref(changed);
    }
    checkpoint_release(&checkpoint);
    ordering_free(&cells);
    return record;
}
