// The variables in which one sheet of a cell's polynomials is blended or limited.
//
// The flow's are conserved, primitive or characteristic. A scalar's is rho Y less the cell's own
// fraction Y times rho, so a uniform fraction stays uniform whatever the density does. Its
// polynomial is also stored in that form.
#pragma once

#include "solver/kernels/rows.h"
#include "solver/physics/basis.h"

typedef struct {
    const Layout *layout;
    int state_sheet; // 0 for the flow
    bool in_basis;
    real flow[VARIABLES];                          // the cell's averages
    real scalars[VARIABLES], fractions[VARIABLES]; // the same, on a sheet of scalars
    Basis basis;
} Projection;

// A side's characteristic variables are those of the mean of the two cells that share it.
OUTLINED void set_projection(const Store *store, Item item, int sheet, Projection *view) {
    const Layout *layout = view->layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    view->state_sheet = sheet < store->sizes.flow_sheets ? 0 : 1 + sheet - store->sizes.flow_sheets;
    view->in_basis = view->state_sheet == 0 && store->scheme.variables != VARIABLES_CONSERVED;
    gather(state_rows(layout, 0, cells), 0, VARIABLES, view->flow);
    if (view->state_sheet > 0) {
        gather(state_rows(layout, view->state_sheet, cells), 0, VARIABLES, view->scalars);
        for (int scalar = 0; scalar < VARIABLES; scalar++)
            view->fractions[scalar] = view->scalars[scalar] / view->flow[DENSITY];
    } else if (store->scheme.variables == VARIABLES_PRIMITIVE) {
        set_basis(&store->gas, view->flow, nullptr, &view->basis);
    } else if (view->in_basis) {
        real between[VARIABLES];
        real normal[DIMENSION];
        gather(state_rows(layout, 0, cells_across(layout, item, sheet)), 0, VARIABLES, between);
        for (int variable = 0; variable < VARIABLES; variable++)
            between[variable] = 0.5 * (between[variable] + view->flow[variable]);
        load_entries(AT(CELL_PART(const double, layout, item, PART_SIDE_NORMAL), sheet * DIMENSION),
                     DIMENSION, normal);
        set_basis(&store->gas, between, normal, &view->basis);
    }
}

// The averages of `cells` less the cell's own.
OUTLINED void projected_differences(const Projection *view, const local_index *cells,
                                    real result[restrict VARIABLES]) {
    real change[VARIABLES];
    gather(state_rows(view->layout, 0, cells), 0, VARIABLES, change);
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        change[variable] -= view->flow[variable];
    if (view->in_basis)
        to_basis(&view->basis, change);
    if (view->state_sheet > 0) {
        real of_density = change[DENSITY];
        gather(state_rows(view->layout, view->state_sheet, cells), 0, VARIABLES, change);
        UNROLLED
        for (int scalar = 0; scalar < VARIABLES; scalar++)
            change[scalar] =
                fused(-view->fractions[scalar], of_density, change[scalar] - view->scalars[scalar]);
    }
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        result[variable] = change[variable];
}
