// The double Mach reflection and Sedov's blast, with every limited scheme.
#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/physics/checks.h"
#include "verify/physics/exact.h"
#include "verify/physics/profile.h"
#include "verify/physics/references.h"

#define RADIUS_TOLERANCE 0.02
#define ICEM_FOLDER "meshes/fluent"
#define ICEM_MESH "icem2d_double_mach.msh"

#define SCHEME(reconstruction, order)                                                              \
    "scheme.reconstruction=" reconstruction "; scheme.order=" #order

typedef struct {
    const char *name, *settings;
    int colour; // 0 if it is not drawn
    bool quick;
} Limited;

static const Limited SCHEMES[] = {
    {"muscl 2, Barth-Jespersen", SCHEME("muscl", 2), 1, true},
    {"muscl 2, Venkatakrishnan", SCHEME("muscl", 2) "; scheme.limiter=venkatakrishnan", 0, false},
    {"muscl 3, extended bounds", SCHEME("muscl", 3) "; scheme.limiter=extended-bounds", 0, false},
    {"weno 3", SCHEME("weno", 3), 2, false},
    {"weno 5", SCHEME("weno", 5), 0, false},
    {"cweno 4", SCHEME("cweno", 4), 3, false},
    {"cwenoz 3", SCHEME("cwenoz", 3), 0, false},
    {"cwenoz 4", SCHEME("cwenoz", 4), 4, true},
    {"cwenoz 5", SCHEME("cwenoz", 5), 0, false},
    {"cwenoz 7", SCHEME("cwenoz", 7), 0, false},
    {"cwenoz 3, primitive", SCHEME("cwenoz", 3) "; scheme.variables=primitive", 0, false},
    {"cwenoz 3, characteristic", SCHEME("cwenoz", 3) "; scheme.variables=characteristic", 0, false},
    {"mood 3", SCHEME("mood", 3), 5, true},
    {"mood 5", SCHEME("mood", 5), 0, false},
};

static double lowest(const Run *run, const char *column) {
    double least = NAN;
    for (size_t row = 0; row < run->cells.rows; row++)
        least = fmin(least, columns_named(&run->cells, row, column));
    return least;
}

static double x_along_wall(const Columns *cells, size_t row) {
    return columns_named(cells, row, "y") < 0.05 ? cell_x(cells, row) : (double)NAN;
}

// `mesh_file` is null for the case's own mesh.
static void reflect_on(Trial *trial, const char *name, const char *mesh_file,
                       const char *case_name) {
    json_t *figure = trial_figure(
        trial, (FigureFrame){"x", "density", .caption = "Within 0.05 of the wall, at the end."},
        "Density along the wall, %s", name);
    for (const Limited *scheme = SCHEMES; scheme < SCHEMES + COUNT_OF(SCHEMES); scheme++) {
        if (trial->quick && !scheme->quick)
            continue;
        const Run *run =
            trial_run_on(trial, mesh_file, case_name, "%s; output.fields=none%s", scheme->settings,
                         trial->quick ? "; mesh.divisions=48 16 1" : "");
        if (scheme->colour)
            series_add_profile(figure_series(figure, scheme->colour, "plain", "%s", scheme->name),
                               run, x_along_wall, 3, 60);
        trial_measure(trial,
                      (Measurement){.value = run_result(run, "time"),
                                    .reference = run->settings.time.end,
                                    .test = TEST_WITHIN,
                                    .runs = {run},
                                    .details = {{"least density", lowest(run, "density")},
                                                {"least pressure", lowest(run, "pressure")}}},
                      "%s, %s: time reached", name, scheme->name);
    }
}

void check_double_mach(Trial *trial) {
    reflect_on(trial, "mixed cells", nullptr, "double-mach");
    if (trial->quick)
        return;
    char *folder = reference_find(trial, ICEM_FOLDER, ICEM_MESH);
    if (!folder) {
        trial_note(trial,
                   "Not run on the ICEM mesh: for that, give --reference a folder with " ICEM_MESH
                   ".");
        return;
    }
    char *path = format_text("%s/" ICEM_MESH, folder);
    reflect_on(trial, "ICEM triangles", path, "double-mach-icem");
    free(path);
    free(folder);
}

static double cell_radius(const Columns *cells, size_t row) {
    return hypot(hypot(cell_x(cells, row), columns_named(cells, row, "y")),
                 columns_named(cells, row, "z"));
}

static double front_radius(const Columns *profile, double ambient) {
    double peak = ambient;
    for (size_t row = 0; row < profile->rows; row++)
        peak = fmax(peak, columns_at(profile, row, 1));
    double level = (ambient + peak) / 2;
    for (size_t row = profile->rows; row-- > 1;) {
        double inner = columns_at(profile, row - 1, 1);
        double outer = columns_at(profile, row, 1);
        if (inner > level && outer <= level)
            return columns_at(profile, row, 0) -
                   (level - outer) / (inner - outer) *
                       (columns_at(profile, row, 0) - columns_at(profile, row - 1, 0));
    }
    return NAN;
}

// The mesh is one quadrant or octant. Draws the exact density if `series` is given.
static double exact_radius(const Run *run, json_t *series) {
    if (!run->record)
        return NAN;
    const BoxSpec *box = &run->settings.mesh.box;
    int dimension = box_dimension(box->shape);
    double energy = columns_named(&run->history, 0, "energy");
    for (int axis = 0; axis < dimension; axis++)
        energy *= 2 * box->size[axis];
    double density = columns_named(&run->history, 0, "mass");
    Sedov sedov = sedov_solve(run->settings.flow.gamma, dimension);
    double radius =
        pow(energy * pow(run_result(run, "time"), 2) / (sedov.energy_constant * density),
            1.0 / (dimension + 2));
    if (series) {
        for (size_t row = 0; row < sedov.profile.rows; row++)
            series_add_point(series, radius * columns_at(&sedov.profile, row, 0),
                             density * columns_at(&sedov.profile, row, 1));
        series_add_point(series, radius, density);
        series_add_point(series, box->size[0], density);
    }
    columns_free(&sedov.profile);
    return radius;
}

void check_sedov(Trial *trial) {
    json_t *figure = trial_figure(
        trial,
        (FigureFrame){"radius", "density", .caption = "Means over shells half a brick thick."},
        "Density at the end");
    json_t *exact = figure_series(figure, 0, "plain", "exact");
    for (const Limited *scheme = SCHEMES; scheme < SCHEMES + COUNT_OF(SCHEMES); scheme++) {
        if (trial->quick && !scheme->quick)
            continue;
        const Run *run = trial_run(trial, "sedov", "%s; output.fields=none", scheme->settings);
        const BoxSpec *box = &run->settings.mesh.box;
        Columns profile =
            density_profile(run, cell_radius, box->size[0], 2 * (size_t)box->divisions[0]);
        if (scheme->colour)
            series_add_column(figure_series(figure, scheme->colour, "plain", "%s", scheme->name),
                              &profile, 1);
        double reference = exact_radius(run, exact);
        double radius = NAN;
        if (run->record) {
            exact = nullptr;
            radius = front_radius(&profile, columns_named(&run->history, 0, "mass"));
        }
        trial_measure(trial,
                      (Measurement){.value = radius,
                                    .reference = reference,
                                    .test = TEST_WITHIN,
                                    .tolerance = RADIUS_TOLERANCE * reference,
                                    .digits = 4,
                                    .runs = {run},
                                    .details = {{"error, %", 100 * (radius / reference - 1)}}},
                      "%s: radius", scheme->name);
        columns_free(&profile);
    }
}
