#include "solver/scheme/fit.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/scheme/maps.h"

// Rows or columns taken together, to hide the latency of each one's sum.
enum { STRIP = 4 };

// A column with less than this share of its length left by the earlier ones is dependent on them.
static constexpr double DEPENDENT = 1e-7;

// A lane with a shorter stencil has rows of zeros, which change no sum but for the sign of a zero.
struct Fitter {
    real matrix[(MAX_TERMS + STRIP) * MAX_STENCIL]; // [unknowns][rows]
    real triangle[MAX_TERMS][MAX_TERMS + STRIP];
    real row_weights[MAX_STENCIL];
    real own_moments[MAX_TERMS];
    real products[MAX_TERMS][MAX_TERMS];
    int raised[MAX_TERMS][SPACE]; // term_raised(term, axis, 1)
    const Domain *domain;
    const Geometry *geometry;
    Fit *lanes[LANES];
    int degree, unknowns, rows;
};

Fitter *fitter_create(const Domain *domain, const Geometry *geometry) {
    Fitter *fitter = pages_allocate(sizeof *fitter);
    fitter->domain = domain;
    fitter->geometry = geometry;
    for (int term = 0; term < geometry->terms; term++)
        for (int axis = 0; axis < geometry->dimension; axis++)
            fitter->raised[term][axis] = term_raised(geometry->dimension, term, axis, 1);
    return fitter;
}

void fitter_free(Fitter *fitter) {
    pages_release(fitter, sizeof *fitter);
}

static real *column(Fitter *fitter, int unknown) {
    return fitter->matrix + (size_t)unknown * (size_t)fitter->rows;
}

// As gather, for rows that have no padding.
static void interleave(const double *const rows[LANES], int count, real *values) {
    for (int i = 0; i < count; i++) {
        double lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = rows[lane][i];
        values[i] = load(lanes);
    }
}

// Let y = offset + map x. Given products[0][b], the mean of x^b, this leaves the mean of y^a x^b in
// products[a][b], one factor of y at a time. Entry [a][0] is then the mean of y^a.
static void map_moments(Fitter *fitter, const real offset[SPACE], real map[SPACE][SPACE]) {
    int dimension = fitter->geometry->dimension;
    for (int term = 1; term <= fitter->unknowns; term++) {
        int axis = term_axis(dimension, term);
        const real *parent = fitter->products[term_raised(dimension, term, axis, -1)];
        int count = TERM_COUNT(dimension, fitter->degree - term_degree(dimension, term));
        for (int other = 0; other < count; other++) {
            real sum = offset[axis] * parent[other];
            // In 2D the map's third row is zero.
            for (int along = 0; along < SPACE; along++)
                sum = fused(map[along][axis], parent[fitter->raised[other][along]], sum);
            fitter->products[term][other] = sum;
        }
    }
}

// A row is the mean of each basis function over one member, weighted.
static void build_row(Fitter *fitter, const real to_frame[SYMMETRIC_ENTRIES], int row) {
    Placement placements[LANES];
    const double *vectors[LANES];
    const double *moments[LANES];
    double distances_squared[LANES];
    double powers[LANES];
    double bulks[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const Fit *fit = fitter->lanes[lane];
        Member member = row < fit->stencil.count
                            ? fit->stencil.members[row]
                            : (Member){{.cell = fit->viewpoint.cell}, HUGE_VAL, 1};
        placements[lane] =
            member_placement(fitter->geometry, &fitter->domain->mesh, fit->viewpoint, member.link);
        vectors[lane] = placements[lane].vectors;
        moments[lane] = cell_moments(fitter->geometry, member.link.cell);
        distances_squared[lane] = member.distance_squared;
        bulks[lane] = member.bulk;
        powers[lane] = fit->weight_power;
    }
    real placement[COUNT_OF(placements->vectors)];
    interleave(vectors, COUNT_OF(placement), placement);
    interleave(moments, fitter->unknowns + 1, fitter->products[0]);
    real offset[SPACE];
    real map[SPACE][SPACE]; // [member's axis][cell's axis]
    transform(SPACE, to_frame, placement, offset);
    for (int along = 0; along < SPACE; along++)
        transform(SPACE, to_frame, placement + (ptrdiff_t)(1 + along) * SPACE, map[along]);
    map_moments(fitter, offset, map);
    real distance_squared = load(distances_squared);
    real weight =
        root(load(bulks)) / choose(load(powers) == 2, distance_squared, root(distance_squared));
    fitter->row_weights[row] = weight;
    for (int term = 1; term <= fitter->unknowns; term++)
        column(fitter, term - 1)[row] =
            weight * (fitter->products[term][0] - fitter->own_moments[term]);
}

static void build_matrix(Fitter *fitter) {
    const double *frames[LANES];
    const double *moments[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        local_index cell = fitter->lanes[lane]->viewpoint.cell;
        frames[lane] = fitter->geometry->shapes[cell].to_frame.entry;
        moments[lane] = cell_moments(fitter->geometry, cell);
    }
    real to_frame[SYMMETRIC_ENTRIES];
    interleave(frames, SYMMETRIC_ENTRIES, to_frame);
    interleave(moments, fitter->unknowns + 1, fitter->own_moments);
    for (int row = 0; row < fitter->rows; row++)
        build_row(fitter, to_frame, row);
    for (int entry = 0; entry < STRIP * fitter->rows; entry++)
        column(fitter, fitter->unknowns)[entry] = splat(0);
}

// Takes the part along `unit` out of STRIP columns, and returns its sizes in `overlaps`.
static void project_out(const real *unit, real *columns, int rows, real overlaps[STRIP]) {
    real sums[STRIP] = {};
    for (int row = 0; row < rows; row++)
        UNROLLED
    for (int i = 0; i < STRIP; i++)
        sums[i] = fused(unit[row], columns[i * rows + row], sums[i]);
    for (int row = 0; row < rows; row++) {
        real entry = -unit[row];
        UNROLLED
        for (int i = 0; i < STRIP; i++)
            columns[i * rows + row] = fused(entry, sums[i], columns[i * rows + row]);
    }
    for (int i = 0; i < STRIP; i++)
        overlaps[i] = sums[i];
}

// QR by modified Gram-Schmidt. The triangle's diagonal holds reciprocals. Returns the singular
// lanes.
static mask factorise(Fitter *fitter) {
    int rows = fitter->rows;
    mask singular = {};
    for (int unknown = 0; unknown < fitter->unknowns; unknown++) {
        real *unit = column(fitter, unknown);
        real left = {};
        real removed = {};
        for (int row = 0; row < rows; row++)
            left = fused(unit[row], unit[row], left);
        for (int earlier = 0; earlier < unknown; earlier++)
            removed = fused(fitter->triangle[earlier][unknown], fitter->triangle[earlier][unknown],
                            removed);
        // The first column is the yardstick too, for one that is nothing but rounding error.
        if (unknown > 0)
            removed += 1 / (fitter->triangle[0][0] * fitter->triangle[0][0]);
        singular |= ~(left > DEPENDENT * DEPENDENT * removed);
        real scale = choose(singular, splat(0), 1 / root(left));
        fitter->triangle[unknown][unknown] = scale;
        for (int row = 0; row < rows; row++)
            unit[row] *= scale;
        for (int later = unknown + 1; later < fitter->unknowns; later += STRIP)
            project_out(unit, column(fitter, later), rows, &fitter->triangle[unknown][later]);
    }
    return singular;
}

// Q has lost orthogonality in proportion to the matrix's condition. Projecting each column off the
// earlier ones in reverse order makes up for that (Bjorck, 1994), at the cost of a factorisation.
static void correct_orthogonality(Fitter *fitter) {
    real overlaps[STRIP];
    for (int unknown = fitter->unknowns - 2; unknown >= 0; unknown--)
        for (int later = unknown + 1; later < fitter->unknowns; later += STRIP)
            project_out(column(fitter, unknown), column(fitter, later), fitter->rows, overlaps);
}

// sums[i] is the sum over unknowns from `first` on of factors[unknown] * matrix[unknown][row + i].
INLINE void combine_columns(Fitter *fitter, const real *factors, int first, int row,
                            real sums[STRIP]) {
    UNROLLED
    for (int i = 0; i < STRIP; i++)
        sums[i] = splat(0);
    for (int unknown = first; unknown < fitter->unknowns; unknown++)
        UNROLLED
    for (int i = 0; i < STRIP; i++)
        sums[i] = fused(factors[unknown], column(fitter, unknown)[row + i], sums[i]);
}

// Turns Q into the pseudo-inverse of the unweighted rows, by back substitution.
static void invert(Fitter *fitter) {
    for (int row = 0; row < fitter->rows; row += STRIP) {
        for (int unknown = fitter->unknowns - 1; unknown >= 0; unknown--) {
            real known[STRIP];
            combine_columns(fitter, fitter->triangle[unknown], unknown + 1, row, known);
            real *entries = column(fitter, unknown) + row;
            for (int i = 0; i < STRIP; i++)
                entries[i] = fused(entries[i], fitter->row_weights[row + i], -known[i]) *
                             fitter->triangle[unknown][unknown];
        }
    }
}

static real amplification(Fitter *fitter) {
    int points = 0;
    for (int lane = 0; lane < LANES; lane++)
        if (fitter->lanes[lane]->points->count > points)
            points = fitter->lanes[lane]->points->count;
    real largest = {};
    for (int point = 0; point < points; point++) {
        const double *rows[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const FacePoints *own = fitter->lanes[lane]->points;
            rows[lane] = own->at[point < own->count ? point : 0].at;
        }
        real position[SPACE];
        interleave(rows, SPACE, position);
        real basis[MAX_TERMS];
        monomials(fitter->geometry->dimension, position, fitter->unknowns + 1, basis);
        for (int term = 1; term <= fitter->unknowns; term++)
            basis[term] -= fitter->own_moments[term];
        real on_members = {};
        real on_cell = splat(1);
        for (int row = 0; row < fitter->rows; row += STRIP) {
            real weights[STRIP];
            combine_columns(fitter, basis + 1, 0, row, weights);
            for (int i = 0; i < STRIP; i++) {
                on_members += magnitude(weights[i]);
                on_cell -= weights[i];
            }
        }
        largest = larger(largest, on_members + magnitude(on_cell));
    }
    return largest;
}

static void copy_out(Fitter *fitter, int lane) {
    Fit *fit = fitter->lanes[lane];
    RESERVE(fit->matrix, fit->matrix_capacity, fit->stencil.count * fitter->unknowns);
    double *entry = fit->matrix;
    for (int row = 0; row < fit->stencil.count; row++)
        for (int unknown = 0; unknown < fitter->unknowns; unknown++)
            *entry++ = LANE(column(fitter, unknown)[row], lane) + 0.0; // makes every zero positive
}

static int by_size(const void *a, const void *b) {
    return (*(Fit *const *)b)->stencil.count - (*(Fit *const *)a)->stencil.count;
}

void fitter_solve(Fitter *fitter, int degree, bool ill_conditioned, int count, Fit **fits) {
    fitter->degree = degree;
    fitter->unknowns = TERM_COUNT(fitter->geometry->dimension, degree) - 1;
    qsort((void *)fits, (size_t)count, sizeof *fits, by_size);
    for (int first = 0; first < count; first += LANES) {
        int used = count - first < LANES ? count - first : LANES;
        for (int lane = 0; lane < LANES; lane++)
            fitter->lanes[lane] = fits[first + (lane < used ? lane : 0)];
        fitter->rows = (fits[first]->stencil.count + STRIP - 1) / STRIP * STRIP;
        build_matrix(fitter);
        mask singular = factorise(fitter);
        if (ill_conditioned)
            correct_orthogonality(fitter);
        invert(fitter);
        real amplifications = choose(singular, splat(HUGE_VAL), amplification(fitter));
        for (int lane = 0; lane < used; lane++) {
            fitter->lanes[lane]->amplification = LANE(amplifications, lane);
            copy_out(fitter, lane);
        }
    }
}
