#include "solver/coupled/linear/multigrid.h"

#include <petscksp.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/coupled/linear/aggregates.h"
#include "solver/coupled/linear/dense.h"

enum { MOST_LEVELS = 24, COARSEST_ROWS = 48 };

// A cell's values, or a column of a block. With blocks of 3 the last is zero.
typedef float Quad __attribute__((vector_size(16)));

// A row is kept as its sum and its entries, which multiply differences. Adding up the diagonal
// would lose a thin cell's weak couplings to rounding.
typedef struct {
    const Pattern *pattern;
    Quad *blocks;          // [entries][size]
    Quad *sums, *inverses; // [rows][size]; the latter of the factorisation's diagonal
    Quad *right, *work;    // [rows]
    Quad *solution;        // [rows + ghosts]
    local_index *cursors;  // [rows]
    Aggregates coarser;    // but for the last level
} Level;

struct Multigrid {
    int size, depth;
    MPI_Datatype quad;
    Level levels[MOST_LEVELS];
    Matrix coarsest;
    KSP direct;
    Vec vectors[2];
};

static Level level_create(const Pattern *pattern, size_t size) {
    size_t rows = (size_t)pattern->rows;
    return (Level){.pattern = pattern,
                   .blocks = NEW(Quad, (size_t)pattern->entries * size),
                   .sums = NEW(Quad, rows * size),
                   .inverses = NEW(Quad, rows * size),
                   .right = NEW(Quad, rows),
                   .work = NEW(Quad, rows),
                   .solution = NEW(Quad, pattern->rows + pattern->ghosts),
                   .cursors = NEW(local_index, rows)};
}

static void create_direct_solver(Multigrid *multigrid, const Pattern *pattern) {
    multigrid->coarsest = matrix_create(pattern, multigrid->size);
    Mat whole = multigrid->coarsest.whole;
    PC factors = nullptr;
    PETSC(MatCreateVecs(whole, &multigrid->vectors[0], &multigrid->vectors[1]));
    PETSC(KSPCreate(pattern->comm, &multigrid->direct));
    PETSC(KSPSetOptionsPrefix(multigrid->direct, "coarse_"));
    PETSC(KSPSetOperators(multigrid->direct, whole, whole));
    PETSC(KSPSetType(multigrid->direct, KSPPREONLY));
    PETSC(KSPGetPC(multigrid->direct, &factors));
    PETSC(PCSetType(factors, comm_size(pattern->comm) > 1 ? PCREDUNDANT : PCLU));
    PETSC(KSPSetFromOptions(multigrid->direct));
}

Multigrid *multigrid_create(const Pattern *pattern, const double *strengths, int size) {
    Multigrid *multigrid = NEW(Multigrid, 1);
    multigrid->size = size;
    MPI_Type_contiguous(4, MPI_FLOAT, &multigrid->quad);
    MPI_Type_commit(&multigrid->quad);
    for (global_index before = INT64_MAX;;) {
        Level *level = &multigrid->levels[multigrid->depth++];
        *level = level_create(pattern, (size_t)size);
        global_index rows = comm_sum(pattern->comm, pattern->rows);
        // A level that has not halved is nearly down to one row on each rank.
        if (rows <= COARSEST_ROWS || rows > before / 2 || multigrid->depth == MOST_LEVELS)
            break;
        level->coarser = aggregates_create(pattern, strengths, size - 1);
        pattern = &level->coarser.pattern;
        strengths = level->coarser.strengths;
        before = rows;
    }
    create_direct_solver(multigrid, pattern);
    return multigrid;
}

void multigrid_free(Multigrid *multigrid) {
    if (!multigrid)
        return;
    PETSC(KSPDestroy(&multigrid->direct));
    PETSC(VecDestroy(&multigrid->vectors[0]));
    PETSC(VecDestroy(&multigrid->vectors[1]));
    matrix_free(&multigrid->coarsest);
    for (int depth = 0; depth < multigrid->depth; depth++) {
        Level *level = &multigrid->levels[depth];
        void *const arrays[] = {level->blocks, level->sums,     level->inverses, level->right,
                                level->work,   level->solution, level->cursors};
        for (size_t at = 0; at < COUNT_OF(arrays); at++)
            free(arrays[at]);
        if (depth + 1 < multigrid->depth)
            aggregates_free(&level->coarser);
    }
    MPI_Type_free(&multigrid->quad);
    free(multigrid);
}

INLINE Quad *block_at(Quad *blocks, local_index index, int size) {
    return blocks + (ptrdiff_t)index * size;
}

INLINE Quad times(const Quad *block, Quad vector, int size) {
    Quad rest = block[2] * vector[2];
    if (size == 4)
        rest += block[3] * vector[3];
    return (block[0] * vector[0] + block[1] * vector[1]) + rest;
}

INLINE Quad narrowed(const double *values, int size) {
    return (Quad){(float)values[0], (float)values[1], (float)values[2],
                  size == 4 ? (float)values[3] : 0};
}

INLINE void widen(Quad quad, int size, double *values) {
    for (int at = 0; at < size; at++)
        values[at] = quad[at];
}

INLINE void copy_finest(const Level *level, const Matrix *matrix, int size) {
    const Pattern *pattern = level->pattern;
    for (local_index row = 0; row < pattern->rows; row++) {
        double sum[16];
        memcpy(sum, matrix_diagonal(matrix, row), (size_t)(size * size) * sizeof *sum);
        for (Part part = 0; part < PARTS; part++) {
            FOR_EACH_ENTRY(entry, pattern, part, row) {
                const double *block = matrix_block(matrix, entry);
                for (int at = 0; at < size * size; at++)
                    sum[at] += block[at];
                for (ptrdiff_t column = 0; column < size; column++)
                    block_at(level->blocks, entry, size)[column] =
                        narrowed(block + column * size, size);
            }
        }
        for (ptrdiff_t column = 0; column < size; column++)
            block_at(level->sums, row, size)[column] = narrowed(sum + column * size, size);
    }
}

INLINE void add_up(Quad *from, local_index count, const local_index *places, Quad *to,
                   local_index room, int size) {
    memset(to, 0, (size_t)room * (size_t)size * sizeof *to);
    for (local_index at = 0; at < count; at++)
        for (int column = 0; places[at] != NO_ENTRY && column < size; column++)
            block_at(to, places[at], size)[column] += block_at(from, at, size)[column];
}

INLINE void find_diagonal(const Level *level, local_index row, int size, Quad *diagonal) {
    for (int column = 0; column < size; column++)
        diagonal[column] = block_at(level->sums, row, size)[column];
    for (Part part = 0; part < PARTS; part++) {
        FOR_EACH_ENTRY(entry, level->pattern, part, row) {
            for (int column = 0; column < size; column++)
                diagonal[column] -= block_at(level->blocks, entry, size)[column];
        }
    }
}

// ILU that changes only the diagonal: the same as ILU(0) unless three cells all touch each other.
INLINE void factorise(const Level *level, int size) {
    const Pattern *pattern = level->pattern;
    memcpy(level->cursors, pattern->start[UPPER], (size_t)pattern->rows * sizeof(local_index));
    for (local_index row = 0; row < pattern->rows; row++) {
        Quad diagonal[4];
        find_diagonal(level, row, size, diagonal);
        FOR_EACH_ENTRY(entry, pattern, LOWER, row) {
            local_index other = pattern->columns[entry];
            const Quad *mirrored = block_at(level->blocks, level->cursors[other]++, size);
            for (int column = 0; column < size; column++)
                diagonal[column] -= times(
                    block_at(level->blocks, entry, size),
                    times(block_at(level->inverses, other, size), mirrored[column], size), size);
        }
        double inverse[4][4];
        for (int column = 0; column < size; column++)
            widen(diagonal[column], size, inverse[column]);
        invert(size, 4, (double *)inverse);
        for (int column = 0; column < size; column++)
            block_at(level->inverses, row, size)[column] = narrowed(inverse[column], size);
    }
}

static void update_coarsest(Multigrid *multigrid, const Level *level) {
    int size = multigrid->size;
    Matrix *matrix = &multigrid->coarsest;
    matrix_open(matrix);
    for (local_index row = 0; row < level->pattern->rows; row++) {
        double *diagonal = matrix_diagonal(matrix, row);
        for (ptrdiff_t column = 0; column < size; column++)
            widen(block_at(level->sums, row, size)[column], size, diagonal + column * size);
        for (Part part = 0; part < PARTS; part++) {
            FOR_EACH_ENTRY(entry, level->pattern, part, row) {
                double *block = matrix_block(matrix, entry);
                for (ptrdiff_t column = 0; column < size; column++)
                    widen(block_at(level->blocks, entry, size)[column], size,
                          block + column * size);
                for (int at = 0; at < size * size; at++)
                    diagonal[at] -= block[at];
            }
        }
    }
    matrix_close(matrix);
    PETSC(KSPSetUp(multigrid->direct));
}

INLINE void update_levels(Multigrid *multigrid, const Matrix *matrix, int size) {
    Level *level = multigrid->levels;
    copy_finest(level, matrix, size);
    for (; level + 1 < multigrid->levels + multigrid->depth; level++) {
        const Pattern *coarse = level[1].pattern;
        factorise(level, size);
        add_up(level->blocks, level->pattern->entries, level->coarser.entry_of, level[1].blocks,
               coarse->entries, size);
        add_up(level->sums, level->pattern->rows, level->coarser.row_of, level[1].sums,
               coarse->rows, size);
    }
    update_coarsest(multigrid, level);
}

void multigrid_update(Multigrid *multigrid, const Matrix *matrix) {
    if (multigrid->size == 4)
        update_levels(multigrid, matrix, 4);
    else
        update_levels(multigrid, matrix, 3);
}

INLINE Quad residual_of(const Level *level, local_index row, int size) {
    const Pattern *pattern = level->pattern;
    Quad own = level->solution[row];
    Quad residual = level->right[row] - times(block_at(level->sums, row, size), own, size);
    UNROLLED
    for (Part part = 0; part < PARTS; part++) {
        FOR_EACH_ENTRY(entry, pattern, part, row) {
            residual -= times(block_at(level->blocks, entry, size),
                              level->solution[pattern->columns[entry]] - own, size);
        }
    }
    return residual;
}

INLINE Quad part_times_work(const Level *level, Part part, local_index row, int size) {
    Quad sum = {};
    FOR_EACH_ENTRY(entry, level->pattern, part, row) {
        sum += times(block_at(level->blocks, entry, size),
                     level->work[level->pattern->columns[entry]], size);
    }
    return sum;
}

INLINE void smooth(const Level *level, bool from_zero, int size) {
    const float damping = 0.8F;
    local_index rows = level->pattern->rows;
    for (local_index row = 0; row < rows; row++) {
        Quad residual = from_zero ? level->right[row] : residual_of(level, row, size);
        level->work[row] = times(block_at(level->inverses, row, size),
                                 residual - part_times_work(level, LOWER, row, size), size);
    }
    for (local_index row = rows - 1; row >= 0; row--) {
        level->work[row] -= times(block_at(level->inverses, row, size),
                                  part_times_work(level, UPPER, row, size), size);
        level->solution[row] =
            (from_zero ? (Quad){} : level->solution[row]) + damping * level->work[row];
    }
}

static void solve_coarsest(Multigrid *multigrid, const Level *level) {
    int size = multigrid->size;
    double *right = nullptr;
    PETSC(VecGetArrayWrite(multigrid->vectors[0], &right));
    for (ptrdiff_t row = 0; row < level->pattern->rows; row++)
        widen(level->right[row], size, right + row * size);
    PETSC(VecRestoreArrayWrite(multigrid->vectors[0], &right));
    PETSC(KSPSolve(multigrid->direct, multigrid->vectors[0], multigrid->vectors[1]));
    const double *solution = nullptr;
    PETSC(VecGetArrayRead(multigrid->vectors[1], &solution));
    for (ptrdiff_t row = 0; row < level->pattern->rows; row++)
        level->solution[row] = narrowed(solution + row * size, size);
    PETSC(VecRestoreArrayRead(multigrid->vectors[1], &solution));
}

static void cycle(Multigrid *multigrid, const Level *level, bool from_zero);

INLINE void cycle_of_size(Multigrid *multigrid, const Level *level, bool from_zero, int size) {
    const Level *coarse = level + 1;
    const local_index *row_of = level->coarser.row_of;
    if (!from_zero)
        pattern_update_ghosts(level->pattern, multigrid->quad, sizeof(Quad), level->solution);
    smooth(level, from_zero, size);
    pattern_update_ghosts(level->pattern, multigrid->quad, sizeof(Quad), level->solution);
    memset(coarse->right, 0, (size_t)coarse->pattern->rows * sizeof(Quad));
    for (local_index row = 0; row < level->pattern->rows; row++)
        coarse->right[row_of[row]] += residual_of(level, row, size);
    if (coarse + 1 == multigrid->levels + multigrid->depth) {
        solve_coarsest(multigrid, coarse);
    } else {
        cycle(multigrid, coarse, true);
        cycle(multigrid, coarse, false);
    }
    for (local_index row = 0; row < level->pattern->rows; row++)
        level->solution[row] += coarse->solution[row_of[row]];
    pattern_update_ghosts(level->pattern, multigrid->quad, sizeof(Quad), level->solution);
    smooth(level, false, size);
}

// A W-cycle.
static void cycle(Multigrid *multigrid, const Level *level, bool from_zero) {
    if (multigrid->size == 4)
        cycle_of_size(multigrid, level, from_zero, 4);
    else
        cycle_of_size(multigrid, level, from_zero, 3);
}

void multigrid_apply(Multigrid *multigrid, const double *right, double *solution) {
    const Level *level = multigrid->levels;
    int size = multigrid->size;
    for (ptrdiff_t row = 0; row < level->pattern->rows; row++)
        level->right[row] = narrowed(right + row * size, size);
    if (multigrid->depth == 1)
        solve_coarsest(multigrid, level);
    else
        cycle(multigrid, level, true);
    for (ptrdiff_t row = 0; row < level->pattern->rows; row++)
        widen(level->solution[row], size, solution + row * size);
}
